package dev.xop.passes.check;

import dev.xop.passes.Pipeline;
import dev.xop.passes.rewrite.PassListener;
import dev.xop.passes.selection.plan.Plan;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names of the rules, walks and algorithms, as a {@link PassListener} hears them. */
public final class Rewrites {
    private Rewrites() {}

    /** Those of every pass but the named ones. */
    public static Set<String> ofPassesBut(String... excepted) {
        return Pipeline.ORDER.stream()
                .filter(pass -> !List.of(excepted).contains(pass.name()))
                .flatMap(pass -> pass.rewrites().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Those of every pass, and every algorithm that a pass can choose. */
    public static Set<String> all() {
        Set<String> names = ofPassesBut();
        variants(Plan.class).forEach(plan -> names.add(plan.getSimpleName()));
        names.addAll(List.of(
                "ArgBestFold",
                "BinsFold",
                "BlocksFold",
                "DotFold",
                "ExpFold",
                "GatherFold",
                "ReduceFold",
                "ReductionFold",
                "RuledOut",
                "ScatterFold",
                "TotalFold",
                "OrderedScan",
                "FlagLoops",
                "PackedFlags",
                "RowShares"));
        return names;
    }

    private static Stream<Class<?>> variants(Class<?> type) {
        return type.isSealed() ? Stream.of(type.getPermittedSubclasses()).flatMap(Rewrites::variants) : Stream.of(type);
    }
}
