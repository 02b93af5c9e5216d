/**
 * Runs the syntax tree at compile time. Numbers, sequences, calls and {@code for} loops are worked out on the spot,
 * and what concerns tensors is left behind as IR.
 */
package dev.xop.frontend.evaluate;
