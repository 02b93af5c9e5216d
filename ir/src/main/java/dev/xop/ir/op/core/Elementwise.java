package dev.xop.ir.op.core;

/** An op each element of whose result depends only on the operands' elements at the same place. */
public interface Elementwise extends CoreOp {}
