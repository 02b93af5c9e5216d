package dev.xop.passes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xop.codegen.StableHlo;
import dev.xop.frontend.builtin.Builtins;
import dev.xop.ir.graph.Program;
import dev.xop.ir.op.core.PerShard;
import dev.xop.passes.check.CheckedLowering;
import dev.xop.passes.check.Counterexample;
import dev.xop.passes.check.Effort;
import dev.xop.passes.check.Rewrites;
import dev.xop.passes.check.TinyTuning;
import dev.xop.passes.check.generator.HardInputs;
import dev.xop.passes.check.generator.Sample;
import dev.xop.passes.check.generator.Samples;
import dev.xop.passes.check.oracle.Answer;
import dev.xop.passes.check.oracle.Latitude;
import dev.xop.passes.raise.Raise;
import dev.xop.passes.rewrite.Match;
import dev.xop.passes.target.Release;
import dev.xop.passes.target.TargetProfile;
import dev.xop.passes.target.Trait;
import dev.xop.tensor.Tensor;
import dev.xop.tensor.type.DType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** What {@link CheckedLowering} asserts holds for generated programs. {@code target/firings.txt} then says how often each rule and plan was used. */
@AddLifecycleHook(Effort.class)
@StatisticsReport(onFailureOnly = true)
class PassPropertiesTest {
    /** These need a file or a test, or leave nothing in the IR. */
    private static final Set<String> NOT_GENERATED =
            Set.of("load", "like", "tree_map", "random", "zip", "enumerate", "int");

    private static final Set<String> WORDS = new HashSet<>();
    private static final Map<String, Integer> FIRINGS = new TreeMap<>();
    /** The share of results that are compared varies much among a few programs, so the strict bound is on all of them. */
    private static final IntSummaryStatistics COMPARED = new IntSummaryStatistics();

    private static final Path REPORT = Path.of(System.getProperty("xop.root"), "passes/target/firings.txt");

    @Property(tries = 400, seed = "1")
    void holdOnEveryTarget(@ForAll("plain") Sample sample, @ForAll("options") PipelineOptions options) {
        check(sample, 1, options);
    }

    /** Properties that never met a rule, a plan, a builtin or a type say nothing of it. */
    @AfterContainer
    static void metEverything() throws IOException {
        Files.write(
                Files.createDirectories(REPORT.getParent()).resolve(REPORT.getFileName()),
                Rewrites.all().stream()
                        .map(name -> "%6d %s".formatted(FIRINGS.getOrDefault(name, 0), name))
                        .toList());

        // No program of xop's own has anything to raise. That pass has properties of its own.
        assertThat(Rewrites.all().stream()
                        .filter(name -> !FIRINGS.containsKey(name)
                                && !new Raise().rewrites().contains(name)))
                .as("what never fired; see " + REPORT)
                .isEmpty();
        assertThat(Stream.concat(
                                Builtins.all().stream().map(builtin -> builtin.name()),
                                Stream.of(DType.values()).map(DType::toString))
                        .filter(name -> !WORDS.contains(name)))
                .as("what was never generated")
                .isSubsetOf(NOT_GENERATED);
        assertThat(COMPARED.getAverage())
                .as("the share of results that were compared")
                .isGreaterThan(0.85);
    }

    @Property(tries = 120, seed = "2")
    void holdWithADynamicBatch(
            @ForAll("dynamic") Sample sample,
            @ForAll("options") PipelineOptions options,
            @ForAll @IntRange(min = 1, max = 4) int batch) {
        Assume.that(sample.runsWith(batch));
        check(sample, batch, options);
    }

    @Property(tries = 200, seed = "3")
    void holdOverAMesh(@ForAll("sharded") Sample sample, @ForAll("options") PipelineOptions options) {
        TargetProfile target = options.target().has(Trait.SHARDS) ? options.target() : TargetProfile.CPU;
        CheckedLowering lowering =
                check(sample, 1, new PipelineOptions(target, options.optimize(), options.disabled()));

        Statistics.label("a selection runs on each share")
                .collect(Match.any(lowering.last("partition").program().body(), PerShard.class::isInstance))
                .coverage(share -> share.check(true).count(count -> count >= 5));
    }

    @Property(tries = 30, seed = "9")
    void holdOverAMeshWithADynamicBatch(
            @ForAll("shardedAndDynamic") Sample sample, @ForAll @IntRange(min = 1, max = 4) int batch) {
        Assume.that(sample.runsWith(batch));
        Assume.that(sample.canBeSplit());
        check(sample, batch, PipelineOptions.optimizing(TinyTuning.of(TargetProfile.CPU)));
    }

    @Property(tries = 80, seed = "4")
    void holdForSelections(@ForAll("selections") Sample sample, @ForAll boolean onTpu) {
        check(sample, 1, PipelineOptions.optimizing(TinyTuning.of(onTpu ? TargetProfile.TPU : TargetProfile.CPU)));
    }

    @Property(tries = 300, seed = "5")
    void holdWhereConsumersErr(@ForAll("faultProne") Sample sample, @ForAll @IntRange(max = 3) int oneInFour) {
        Assume.that(sample.runsWith(3));
        check(
                sample,
                3,
                PipelineOptions.optimizing(
                        TinyTuning.of(sample.isSplit() || oneInFour == 0 ? TargetProfile.CPU : TargetProfile.IREE)));
    }

    @Property(tries = 40, seed = "8")
    void holdWithoutAVectorLibrary(@ForAll("plain") Sample sample) {
        check(sample, 1, PipelineOptions.optimizing(TinyTuning.of(TargetProfile.CPU.on(Release.PJRT_0_0_1))));
    }

    @Property(tries = 150, seed = "7")
    void holdInTiles(@ForAll("streams") Sample sample, @ForAll @IntRange(min = 1, max = 9) int batch) {
        Assume.that(sample.runsWith(batch));
        check(sample, batch, PipelineOptions.optimizing(TinyTuning.of(TargetProfile.CPU)));
    }

    @Property(tries = 30, seed = "8")
    void holdWithLapack(@ForAll("systems") Sample sample) {
        check(sample, 1, PipelineOptions.optimizing(TinyTuning.of(TargetProfile.CPU.on(Release.JAXLIB_0_10_2))));
    }

    @Provide
    Arbitrary<Sample> systems() {
        return Samples.systems();
    }

    @Provide
    Arbitrary<Sample> streams() {
        return Samples.streams();
    }

    @Provide
    Arbitrary<Sample> selections() {
        return Samples.selections();
    }

    @Provide
    Arbitrary<Sample> faultProne() {
        return Samples.faultProne();
    }

    @Provide
    Arbitrary<Sample> plain() {
        return Samples.plain();
    }

    @Provide
    Arbitrary<Sample> shardedAndDynamic() {
        return Samples.shardedAndDynamic();
    }

    @Provide
    Arbitrary<Sample> dynamic() {
        return Samples.dynamic();
    }

    @Provide
    Arbitrary<Sample> sharded() {
        return Samples.sharded();
    }

    /** The CPU has the most algorithms and IREE the most workarounds. Most runs have the tiny tuning that lets small tensors reach them. */
    private static Arbitrary<TargetProfile> targets() {
        Arbitrary<TargetProfile> targets = Arbitraries.oneOf(
                Arbitraries.of(TargetProfile.ALL),
                Arbitraries.of(TargetProfile.CPU, TargetProfile.CPU, TargetProfile.IREE));
        return Arbitraries.oneOf(targets, targets.map(TinyTuning::of), targets.map(TinyTuning::of));
    }

    /** Mostly everything is on; but no pass may count on an optional one. */
    @Provide
    Arbitrary<PipelineOptions> options() {
        Arbitrary<Set<String>> disabled = Arbitraries.frequencyOf(
                Tuple.of(3, Arbitraries.just(Set.<String>of())),
                Tuple.of(1, Arbitraries.subsetOf(Pipeline.OPTIONAL_PASSES)));
        return Combinators.combine(targets(), Arbitraries.frequency(Tuple.of(9, true), Tuple.of(1, false)), disabled)
                .as(PipelineOptions::new)
                .withoutEdgeCases();
    }

    private static CheckedLowering check(Sample sample, int batch, PipelineOptions options) {
        Program plain = sample.plain(batch);
        List<Tensor> inputs = HardInputs.of(plain, sample.seed());
        CheckedLowering lowering = new CheckedLowering(sample.program(), plain, inputs, options);
        Counterexample.saveIfFails(
                sample,
                plain,
                inputs,
                () -> assertThat(StableHlo.emit(lowering.run(), false)).contains("@main"));
        lowering.firedRules().forEach(name -> FIRINGS.merge(name, 1, Integer::sum));
        WORDS.addAll(List.of(sample.source().split("\\W+")));
        for (Answer answer : lowering.answers()) {
            Statistics.label("a result is compared")
                    .collect(answer.latitude() != Latitude.ANY)
                    .coverage(share -> share.check(true).percentage(percent -> percent > 75));
            COMPARED.accept(answer.latitude() == Latitude.ANY ? 0 : 1);
        }
        return lowering;
    }
}
