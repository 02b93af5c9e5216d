/** NumPy's indexing, for reads and for updates. */
package dev.xop.frontend.builtin.index;
