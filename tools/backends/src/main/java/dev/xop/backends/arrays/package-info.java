/** The arrays that users bring to a run, and take from it. */
package dev.xop.backends.arrays;
