package dev.xop.properties;

import dev.xop.passes.expand.Expand;
import dev.xop.passes.fusion.ReductionFusion;
import dev.xop.passes.padding.PaddingElimination;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.rewrite.RuleSet;
import dev.xop.passes.simplify.Simplify;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names of the rewrites, as a {@link PassListener} hears them. */
final class RuleNames {
    private static final List<String> WALKS = List.of("CropEarly", "SortToTopK", "ShareArgBest", "FuseSiblings");

    private RuleNames() {}

    static Set<String> optimising() {
        Set<String> names = names(Simplify.RULES, PaddingElimination.RULES, ReductionFusion.RULES);
        names.addAll(WALKS);
        return names;
    }

    static Set<String> expanding() {
        return names(Expand.RULES);
    }

    private static Set<String> names(RuleSet... sets) {
        return Stream.of(sets)
                .flatMap(set -> set.rules().stream())
                .map(Rule::name)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
