/** Runs programs: in the interpreter, or as emitted text on a real consumer in a Python process. */
package dev.xop.backends;
