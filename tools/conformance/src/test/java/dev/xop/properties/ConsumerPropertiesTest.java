package dev.xop.properties;

import dev.xop.backends.Backend;
import dev.xop.backends.PythonEnvironment;
import dev.xop.backends.Session;
import dev.xop.codegen.StableHlo;
import dev.xop.ir.graph.Program;
import dev.xop.ir.tensor.Tensor;
import dev.xop.passes.PassListener;
import dev.xop.passes.Pipeline;
import dev.xop.passes.PipelineOptions;
import dev.xop.passes.target.Target;
import dev.xop.properties.generator.HardInputs;
import dev.xop.properties.generator.Sample;
import dev.xop.properties.generator.Samples;
import dev.xop.properties.oracle.Oracle;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AfterContainer;

/** Real consumers give the interpreter's answers to generated programs. */
@Tag("python")
@AddLifecycleHook(Effort.class)
class ConsumerPropertiesTest {
    private static final Map<Backend, Session> SESSIONS = new EnumMap<>(Backend.class);

    @AfterContainer
    static void stop() {
        SESSIONS.values().forEach(Session::close);
    }

    @Property(tries = 40, seed = "4")
    void xlaAgrees(@ForAll("anySetting") Sample sample, @ForAll("xlaTargets") Target target) {
        check(sample, Backend.XLA, target);
    }

    @Property(tries = 15, seed = "5")
    void theReferenceInterpreterAgrees(@ForAll("plain") Sample sample) {
        check(sample, Backend.REFERENCE, Target.CPU);
    }

    @Example
    void xlaFoldsASplitAxisByAnyFunction() {
        String source = """
                mesh chips = 4

                op sample(x: i32[3, 8 over chips], b: bool[8 over chips]) {
                  return reduce(x, (a, b) => a ^ b, 0, axis=1), reduce(x, (a, b) => a & b, -1), reduce(b, (a, b) => a ^ b, false)
                }
                """;

        check(new Sample(source, 1), Backend.XLA, Target.CPU);
    }

    @Example
    void xlaTruncatesBesideADynamicBatch() {
        check(
                new Sample("op sample(x: i32[B, 4], n: u8) = truncate(sum(x, 0), n), x + 1\n", 1),
                Backend.XLA,
                Target.CPU);
    }

    @Provide
    Arbitrary<Sample> plain() {
        return Samples.plain();
    }

    @Provide
    Arbitrary<Sample> anySetting() {
        return Arbitraries.oneOf(Samples.plain(), Samples.plain(), Samples.dynamic(), Samples.sharded());
    }

    @Provide
    Arbitrary<Target> xlaTargets() {
        return Arbitraries.of(Target.CPU, Target.CPU, Target.GPU, Target.TPU);
    }

    private static void check(Sample sample, Backend backend, Target target) {
        Assume.that(sample.runsWith(3));
        Program plain = sample.plain(3);
        List<Tensor> inputs = HardInputs.of(plain, sample.seed());
        Session session = SESSIONS.computeIfAbsent(
                backend, key -> new Session(key, PythonEnvironment.of(System.getenv()), done -> {}));
        Counterexample.saveIfFails(sample, plain, inputs, () -> {
            Program lowered = Pipeline.lower(sample.program(), PipelineOptions.optimizing(target), PassListener.NONE);
            CheckedLowering.assertAgree(
                    Oracle.answers(plain, inputs, Oracle.Liberties.OF_CONSUMERS, true),
                    session.run(lowered, () -> StableHlo.emit(lowered, false), target.name(), inputs),
                    () -> "a run on " + backend + " for " + target);
        });
    }
}
