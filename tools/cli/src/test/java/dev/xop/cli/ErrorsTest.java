package dev.xop.cli;

import static dev.xop.cli.Invocation.ROOT;
import static dev.xop.cli.Invocation.xop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xop.frontend.diagnostic.ErrorKind;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares what xop says of each program in {@code testdata/errors} with the {@code .txt} beside it. A program is named
 * after the one code that it raises, and a first line {@code # xop ...} gives its command, if that is not {@code check}.
 * {@code XOP_UPDATE=1} rewrites what differs, and the run that does so still fails.
 */
class ErrorsTest {
    private static final Path ERRORS = ROOT.resolve("testdata/errors").normalize();
    private static final Pattern CODE = Pattern.compile("(?m)^\\S.* (?:error|warning): .* \\[([a-z0-9-]+)]$");

    static List<String> programs() {
        return Arrays.stream(ERRORS.toFile().list())
                .filter(name -> name.endsWith(".xop"))
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @MethodSource("programs")
    void messagesAreUnchanged(String name) throws IOException {
        Path program = ERRORS.resolve(name);
        String firstLine =
                Files.readAllLines(program, StandardCharsets.ISO_8859_1).get(0);
        String command = firstLine.startsWith("# xop ") ? firstLine.substring("# xop ".length()) : "check";
        List<Object> words = Arrays.stream(command.split(" "))
                .<Object>map(word -> Files.isDirectory(ERRORS.resolve(word)) ? ERRORS.resolve(word) : word)
                .toList();
        Invocation run = xop(words, program);
        String said = run.err().replace(ERRORS + File.separator, "");

        Path golden = ERRORS.resolve(name.replace(".xop", ".txt"));
        String expected = Files.exists(golden) ? Files.readString(golden) : "";
        if (System.getenv("XOP_UPDATE") != null) {
            Files.writeString(golden, said);
        }
        assertThat(CODE.matcher(said).results().map(code -> code.group(1))).containsOnly(name.split("\\.")[0]);
        assertThat(run.status()).isEqualTo(said.contains(" error: ") ? 1 : 0);
        assertThat(said).as(name + " (./test --update rewrites it)").isEqualToNormalizingNewlines(expected);
    }

    /** A backend's failure has no program that causes it; the backends' own tests cover it. */
    @ParameterizedTest
    @EnumSource(value = ErrorKind.class, names = "BACKEND", mode = EnumSource.Mode.EXCLUDE)
    void everyKindHasAGoldenTestAndAnIndexEntry(ErrorKind kind) throws IOException {
        assertThat(programs()).contains(kind.code() + ".xop");
        assertThat(Files.readAllLines(ROOT.resolve("docs/errors.md"))).contains("### " + kind.code());
    }
}
