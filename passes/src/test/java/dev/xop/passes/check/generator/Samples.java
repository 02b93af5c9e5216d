package dev.xop.passes.check.generator;

import dev.xop.ir.graph.Lists;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.Shape;
import dev.xop.tensor.type.TensorType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/** The generator of well-typed programs. One shrinks by losing chains, steps and axes, and by shorter axes. */
public final class Samples {
    /** Where a program runs. */
    private enum Setting {
        PLAIN,
        DYNAMIC,
        SHARDED,
        SHARDED_AND_DYNAMIC;

        boolean isSharded() {
            return this == SHARDED || this == SHARDED_AND_DYNAMIC;
        }

        boolean isDynamic() {
            return this == DYNAMIC || this == SHARDED_AND_DYNAMIC;
        }
    }

    private record Move(Motif step, long seed) {}

    /** Steps that follow one another from a new parameter, or from an earlier variable. */
    private record Chain(DType dtype, List<Integer> sizes, boolean fresh, List<Move> moves) {}

    private Samples() {}

    public static Arbitrary<Sample> plain() {
        return samples(Setting.PLAIN, Arbitraries.frequencyOf(Tuple.of(6, smallChains()), Tuple.of(1, longChains())));
    }

    /** The first axis of each chain is {@code B}. */
    public static Arbitrary<Sample> dynamic() {
        return samples(Setting.DYNAMIC, Arbitraries.frequencyOf(Tuple.of(6, smallChains()), Tuple.of(1, longChains())));
    }

    /** Parameters are split over two groups of devices. */
    public static Arbitrary<Sample> sharded() {
        return samples(Setting.SHARDED, Arbitraries.oneOf(smallChains(), selecting(smallShapes()), longChains()));
    }

    /** The first axis of each chain is {@code B}, and others are split. */
    public static Arbitrary<Sample> shardedAndDynamic() {
        return samples(
                Setting.SHARDED_AND_DYNAMIC,
                Arbitraries.oneOf(
                        smallChains(),
                        selecting(smallShapes()),
                        longChains(),
                        chains(smallShapes(), StreamingSteps::stream)));
    }

    /** Selections alone, from long rows and from many short ones. */
    public static Arbitrary<Sample> selections() {
        Arbitrary<List<Integer>> shapes =
                Arbitraries.of(List.of(8, 12), List.of(8, 7), List.of(2, 300), List.of(2, 1031));
        return samples(
                Setting.PLAIN,
                chains(shapes, Motif.anyOf(Motifs.SELECTION, Motifs.SELECTION, Motifs.SELECTION, Motifs.RARE)));
    }

    /** Large intermediates and their readers, in every setting. */
    public static Arbitrary<Sample> streams() {
        return Arbitraries.of(Setting.PLAIN, Setting.DYNAMIC, Setting.SHARDED)
                .flatMap(setting -> samples(setting, chains(smallShapes(), StreamingSteps::stream), 1));
    }

    /** Factorisations and linear systems. */
    public static Arbitrary<Sample> systems() {
        return samples(Setting.PLAIN, chains(smallShapes(), AnalyticsSteps::linear));
    }

    /** The ops that most often need a workaround, in every setting. */
    public static Arbitrary<Sample> faultProne() {
        return Arbitraries.of(Setting.PLAIN, Setting.DYNAMIC, Setting.SHARDED)
                .flatMap(setting -> samples(setting, chains(smallShapes(), Motifs.FAULTY)));
    }

    /** One kind of program for each setting, and one more that is plain. */
    public static List<Arbitrary<Sample>> withShortAxes(int mostChains) {
        return inEachSetting(smallChains(), mostChains);
    }

    public static List<Arbitrary<Sample>> withLongAxes(int mostChains) {
        return inEachSetting(Arbitraries.oneOf(longChains(), chains(longShapes(), Motifs.ANY)), mostChains);
    }

    private static List<Arbitrary<Sample>> inEachSetting(Arbitrary<Chain> chains, int mostChains) {
        return Lists.map(
                List.of(Setting.PLAIN, Setting.PLAIN, Setting.DYNAMIC, Setting.SHARDED),
                setting -> samples(setting, chains, mostChains));
    }

    private static Arbitrary<Chain> chains(Arbitrary<List<Integer>> shapes, Motif step) {
        return Combinators.combine(types(), shapes, moves(List.of(step)))
                .as((dtype, sizes, move) -> new Chain(dtype, sizes, true, List.of(move)));
    }

    private static Arbitrary<Sample> samples(Setting setting, Arbitrary<Chain> chains) {
        return samples(setting, chains, 3);
    }

    private static Arbitrary<Sample> samples(Setting setting, Arbitrary<Chain> chains, int mostChains) {
        return Combinators.combine(chains.list().ofMinSize(1).ofMaxSize(mostChains), seeds())
                .as((each, seed) -> write(setting, each, seed))
                .withoutEdgeCases();
    }

    private static Arbitrary<Chain> smallChains() {
        return Combinators.combine(
                        types(),
                        smallShapes(),
                        Arbitraries.of(true, true, true, false),
                        moves(Motifs.ALL).list().ofMinSize(1).ofMaxSize(3))
                .as(Chain::new);
    }

    /** One axis is long enough for blocks, bins and packed flags, and mostly no multiple of their widths. */
    private static Arbitrary<Chain> longChains() {
        return selecting(longShapes());
    }

    private static Arbitrary<List<Integer>> longShapes() {
        return Arbitraries.of(130, 300, 1031, 2048, 4099, 9001, 17_001)
                .flatMap(
                        n -> Arbitraries.of(List.of(n), List.of(2, n), List.of(2, n), List.of(n, 2), List.of(1, n, 2)));
    }

    private static Arbitrary<Chain> selecting(Arbitrary<List<Integer>> shapes) {
        Motif select = Motif.anyOf(Motifs.SELECTION, Motifs.SELECTION, Motifs.SELECTION, FoldingSteps::siblings);
        return Combinators.combine(types(), shapes, moves(Motifs.ALL).list().ofMaxSize(1), moves(List.of(select)))
                .as((dtype, sizes, first, last) -> new Chain(
                        dtype,
                        sizes,
                        true,
                        Stream.concat(first.stream(), Stream.of(last)).toList()));
    }

    private static Arbitrary<DType> types() {
        return Arbitraries.oneOf(Arbitraries.of(DType.F32, DType.I32), Arbitraries.of(DType.class));
    }

    private static Arbitrary<List<Integer>> smallShapes() {
        Arbitrary<Integer> sizes = Arbitraries.frequency(
                Tuple.of(8, 2),
                Tuple.of(4, 1),
                Tuple.of(8, 3),
                Tuple.of(8, 4),
                Tuple.of(4, 5),
                Tuple.of(4, 6),
                Tuple.of(1, 0));
        return sizes.list().ofMinSize(1).ofMaxSize(3).withSizeDistribution(RandomDistribution.uniform());
    }

    private static Arbitrary<Move> moves(List<Motif> steps) {
        return Combinators.combine(Arbitraries.of(steps), seeds()).as(Move::new);
    }

    /** A smaller seed makes no simpler program, so shrinking tries only a few. */
    private static Arbitrary<Long> seeds() {
        return Arbitraries.longs()
                .between(0, 1 << 30)
                .withDistribution(RandomDistribution.uniform())
                .withoutEdgeCases()
                .dontShrink();
    }

    private static Sample write(Setting setting, List<Chain> chains, long seed) {
        Draft d = new Draft();
        for (Chain chain : chains) {
            d.seed(chain.moves().get(0).seed() - 1);
            Variable last = chain.fresh() || d.visible().isEmpty()
                    ? d.parameter(start(setting, chain))
                    : d.pickFrom(d.visible());
            for (Move move : chain.moves()) {
                d.seed(move.seed());
                last = d.attempt(move.step(), last);
            }
            d.output(last);
        }
        d.seed(seed);
        boolean sharded = setting.isSharded();
        String body = d.body(!sharded);
        return Sample.of(
                sharded ? "mesh rows = 2\nmesh chips = 4\n" : "",
                d.parameters().stream()
                        .map(each -> each + ": " + (sharded ? split(d, each) : each.type()))
                        .toList(),
                body,
                seed);
    }

    private static TensorType start(Setting setting, Chain chain) {
        Shape shape = Shape.of(chain.sizes().stream()
                .mapToLong(n -> setting.isSharded() && n > 2 ? (n + 3) / 4 * 4 + (n < 9 ? 4 * (n % 3) : 0) : n)
                .toArray());
        return new TensorType(
                chain.dtype(),
                setting.isDynamic()
                        ? shape.range(shape.rank() > 1 && shape.size(0) < 9 ? 1 : 0, shape.rank())
                                .inserting(0, Dim.named(Draft.BATCH))
                        : shape);
    }

    private static String split(Draft d, Variable parameter) {
        Map<String, Integer> free = new TreeMap<>(Map.of("chips", 4, "rows", 2));
        List<String> axes = d.eachAxis(parameter, axis -> {
            if (!parameter.type().dim(axis).isConstant()) {
                return parameter.type().dim(axis).toString();
            }
            int n = parameter.size(axis);
            Optional<String> group = free.keySet().stream()
                    .filter(name -> n > 0 && n % free.get(name) == 0 && d.chance(0.7))
                    .findFirst();
            group.ifPresent(free::remove);
            return n + group.map(name -> " over " + name).orElse("");
        });
        return parameter.dtype() + (axes.isEmpty() ? "" : axes.toString());
    }
}
