/** Unary and binary operators, on numbers, sequences and tensors. */
package dev.xop.frontend.builtin.operator;
