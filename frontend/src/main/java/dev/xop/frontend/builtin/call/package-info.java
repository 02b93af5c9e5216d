/** How a builtin is declared, and how it reads and checks its arguments. */
package dev.xop.frontend.builtin.call;
