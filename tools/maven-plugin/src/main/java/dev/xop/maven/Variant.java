package dev.xop.maven;

import java.util.Map;
import java.util.TreeMap;

/** One of several modules made from the same op, which is written as {@code <op>-<name>.mlir}. */
public final class Variant {
    String op = "";
    String name = "";
    Map<String, String> defines = Map.of();

    /** Every setting, so that a change to one causes a rebuild. */
    @Override
    public String toString() {
        return op + "-" + name + new TreeMap<>(defines);
    }
}
