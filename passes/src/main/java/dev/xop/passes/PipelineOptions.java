package dev.xop.passes;

import dev.xop.passes.target.Target;
import java.util.Set;

/**
 * How to lower a program.
 *
 * @param disabled names from {@link Pipeline#OPTIONAL_PASSES}
 */
public record PipelineOptions(Target target, boolean optimize, Set<String> disabled) {
    public static PipelineOptions optimizing(Target target) {
        return new PipelineOptions(target, true, Set.of());
    }
}
