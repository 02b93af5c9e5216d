package dev.xop.api;

import java.util.function.Supplier;

/** Sees the compiler's intermediate form, whose text is for people and may change in any release. */
@FunctionalInterface
public interface IrListener {
    /** Called after each run of a pass; {@code ir} prints the op as it then stands. */
    void afterPass(String op, String pass, Supplier<String> ir);
}
