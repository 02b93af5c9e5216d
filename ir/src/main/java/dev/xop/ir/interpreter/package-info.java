/** Defines what each op means by running it. It serves constant folding, the builtin backend and the tests of rewrites. */
package dev.xop.ir.interpreter;
