package dev.xop.codegen;

import dev.xop.ir.graph.Program;

/** Writes a lowered program as one StableHLO module. The text depends on nothing but the program. */
public final class StableHlo {
    private StableHlo() {}

    /** With {@code locations}, each op says which source line it comes from. */
    public static String emit(Program program, boolean locations) {
        return Templates.render(new ModuleBuilder(program, locations).build());
    }
}
