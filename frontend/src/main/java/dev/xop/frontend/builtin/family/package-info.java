/** The builtins, a class to a family. Each checks its arguments, so that no program reaches the IR's type rules. */
package dev.xop.frontend.builtin.family;
