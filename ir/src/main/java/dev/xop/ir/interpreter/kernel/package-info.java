/** What ops do to tensors, a class for each family. Kernels know no graphs, and every shape that they see is static. */
package dev.xop.ir.interpreter.kernel;
