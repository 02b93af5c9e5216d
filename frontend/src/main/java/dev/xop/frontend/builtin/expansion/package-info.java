/** What operators, indexing and builtins share to build core ops: broadcasting, accumulation, contraction and formulas. */
package dev.xop.frontend.builtin.expansion;
