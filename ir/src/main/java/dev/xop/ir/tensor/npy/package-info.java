/** NumPy's {@code .npy} format. */
package dev.xop.ir.tensor.npy;
