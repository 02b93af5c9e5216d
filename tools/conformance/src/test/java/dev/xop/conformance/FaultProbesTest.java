package dev.xop.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.xop.backends.BackendException;
import dev.xop.backends.BackendKind;
import dev.xop.backends.BackendSession;
import dev.xop.codegen.StableHlo;
import dev.xop.driver.files.RecordingLoader;
import dev.xop.driver.module.ProgramInterface;
import dev.xop.frontend.TestBlock;
import dev.xop.frontend.Unit;
import dev.xop.frontend.diagnostic.SourceDiagnostic;
import dev.xop.frontend.host.OpRunner;
import dev.xop.frontend.host.Settings;
import dev.xop.ir.graph.Program;
import dev.xop.ir.interpreter.Interpreter;
import dev.xop.passes.Pipeline;
import dev.xop.passes.PipelineOptions;
import dev.xop.passes.rewrite.PassListener;
import dev.xop.passes.target.Engine;
import dev.xop.passes.target.Fault;
import dev.xop.passes.target.Release;
import dev.xop.passes.target.TargetProfile;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the list of {@link Fault}s to the consumers that are installed. {@code testdata/faults} has a test under the name of each fault, which must pass with
 * its workaround. Without, it must pass only on the releases that are listed as mending the fault.
 */
@Tag("python")
class FaultProbesTest {
    private static final Path FOLDER = Path.of(System.getProperty("xop.root"), "testdata/faults");

    private static final Map<BackendKind, BackendSession> SESSIONS = new EnumMap<>(BackendKind.class);

    @AfterAll
    static void stop() {
        SESSIONS.values().forEach(BackendSession::close);
    }

    @ParameterizedTest
    @EnumSource(Fault.class)
    void eachFaultHasAProbeThatTheInterpreterPasses(Fault fault) {
        assertThat(failures(fault, (program, inputs) -> Interpreter.run(program.body(), inputs)))
                .isEmpty();
    }

    static Stream<Fault> ofJaxlib() {
        return probedOn(BackendKind.XLA, BackendKind.REFERENCE);
    }

    static Stream<Fault> ofIree() {
        return probedOn(BackendKind.IREE);
    }

    @ParameterizedTest
    @MethodSource("ofJaxlib")
    void jaxlibHasTheListedFaults(Fault fault) {
        probe(fault, backendOf(fault));
    }

    static Stream<Fault> ofXla() {
        return probedOn(BackendKind.XLA);
    }

    @ParameterizedTest
    @MethodSource("ofXla")
    void pjrtHasTheListedFaults(Fault fault) {
        probe(fault, BackendKind.PJRT);
    }

    @ParameterizedTest
    @MethodSource("ofIree")
    void ireeHasTheListedFaults(Fault fault) {
        probe(fault, BackendKind.IREE);
    }

    @Test
    void aSizePastIreesBoundFailsInsteadOfBeingCut() {
        BackendSession session = SESSIONS.computeIfAbsent(BackendKind.IREE, Trial::open);
        assertThat(failures(Engine.IREE, "a size past the bound", on(session, TargetProfile.IREE, true)))
                .singleElement()
                .asString()
                .contains("RESOURCE_EXHAUSTED");
    }

    private static Stream<Fault> probedOn(BackendKind... backends) {
        return Stream.of(Fault.values()).filter(fault -> List.of(backends).contains(backendOf(fault)));
    }

    private static BackendKind backendOf(Fault fault) {
        return switch (fault.engine()) {
            case XLA, XLA_SIMPLIFIER, XLA_CPU -> BackendKind.XLA;
            case REFERENCE -> BackendKind.REFERENCE;
            case IREE -> BackendKind.IREE;
        };
    }

    private static void probe(Fault fault, BackendKind backend) {
        assumeTrue(backend != BackendKind.IREE || Share.THOROUGH, "slow");
        BackendSession session = SESSIONS.computeIfAbsent(backend, Trial::open);
        TargetProfile guarded = backend == BackendKind.IREE ? TargetProfile.IREE : TargetProfile.CPU;
        assertThat(failures(fault, on(session, guarded, true)))
                .as("%s with its workaround", fault)
                .isEmpty();

        Optional<Release> tested = session.release().flatMap(Release::named).filter(Release.TESTED::contains);
        assumeTrue(tested.isPresent(), "the list says nothing of this release");
        Release release = tested.orElseThrow();
        // A workaround that also serves another consumer would hide the fault, and so would a release's own tuning.
        TargetProfile exposed = guarded.without(
                other -> other == fault || other.isMendedIn(release) || backendOf(other) != backendOf(fault));
        List<String> failures = failures(fault, on(session, exposed, true));

        if (fault.isMendedIn(release)) {
            assertThat(failures)
                    .as("%s, which %s is listed as mending", fault, release)
                    .isEmpty();
        } else if (List.of("amd64", "x86_64").contains(System.getProperty("os.arch"))) {
            // Other processors get other kernels, in which a fault may not show.
            // Tuning may happen to avoid a fault that -O0 still meets.
            assertThat(failures.isEmpty() ? failures(fault, on(session, exposed, false)) : failures)
                    .withFailMessage("%s no longer has %s; list it as mended there", release, fault)
                    .isNotEmpty();
        }
    }

    private static OpRunner on(BackendSession session, TargetProfile target, boolean optimize) {
        return (program, inputs) -> {
            Program lowered =
                    Pipeline.lower(program, new PipelineOptions(target, optimize, Set.of()), PassListener.NONE);
            return session.run(
                    lowered, ProgramInterface.of(program), () -> StableHlo.emit(lowered, false), target.name(), inputs);
        };
    }

    /** Wrong answers, or a refusal or a crash. */
    private static List<String> failures(Fault fault, OpRunner runner) {
        return failures(fault.engine(), fault.name(), runner);
    }

    private static List<String> failures(Engine engine, String title, OpRunner runner) {
        Path file = FOLDER.resolve(engine == Engine.IREE ? "iree.xop" : "jaxlib.xop");
        Unit unit = Unit.open(
                file,
                new RecordingLoader(),
                new Settings(Map.of(), List.of(), engine == Engine.IREE ? Set.of("B", "C", "D") : Set.of()));
        TestBlock probe = unit.tests().stream()
                .filter(test -> test.title().equals(title))
                .findFirst()
                .orElseThrow(() -> new AssertionError(file + " has no test called " + title));
        try {
            return unit.run(probe, runner).stream()
                    .filter(SourceDiagnostic::isError)
                    .map(SourceDiagnostic::message)
                    .toList();
        } catch (BackendException e) {
            return List.of(String.valueOf(e.getMessage()));
        }
    }
}
