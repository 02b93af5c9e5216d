package dev.xop.cli;

import static dev.xop.cli.Invocation.xop;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** {@code check}, {@code test} and {@code explain}. */
class ReportingCommandsTest extends InFolder {
    private static final String PADDED = "op f(x: f32[4]) {\n  wide = pad(x, 2)\n  return sum(wide)\n}\n";

    private static JsonObject first(String array) {
        return JsonParser.parseString(array).getAsJsonArray().get(0).getAsJsonObject();
    }

    @Test
    void checkIsSilentOnGoodFilesEvenIfTheirOpsShareAName() throws IOException {
        assertThat(xop("check", write("a.xop", DOUBLE), write("b.xop", DOUBLE), "-DN=1"))
                .isEqualTo(new Invocation(0, "", ""));
    }

    @Test
    void checkReportsAsJson() throws IOException {
        Path file = write("\"quoted\" é.xop", "op f(value: f32) =\n  valeu\n");
        Invocation run = xop("check", file, "--format", "json");
        assertThat(run.fails(1)).isEmpty();
        JsonObject error = first(run.out());
        assertThat(error.get("file").getAsString()).isEqualTo(file.toString());
        assertThat(error.get("line").getAsInt()).isEqualTo(2);
        assertThat(error.get("column").getAsInt()).isEqualTo(3);
        assertThat(error.get("code").getAsString()).isEqualTo("unknown-name");
        assertThat(error.get("help").toString()).contains("`value`");
    }

    @Test
    void testCountsFailuresAndBrokenFiles() throws IOException {
        Path file = write("tests/a.xop", DOUBLE + """
                test "right" { expect double([1, 2]) == [2, 4] }
                test "wrong" { expect double([1]) == [3] }
                """);
        write("tests/deep/broken.xop", "test \"never\" { expect ) }\n");
        write("tests/.hidden.xop", "not a program");
        Invocation run = xop("test", file.getParent());
        assertThat(run.fails(1)).contains(file + ":3:", "broken.xop:1:");
        assertThat(run.out()).contains("FAIL  " + file + ": wrong").endsWith("\n1 passed, 2 failed\n");
        assertThat(xop("test", file, "--filter", "right", "-v").succeeds())
                .isEqualTo("ok    " + file + ": right\n1 passed, 0 failed\n");
    }

    @Test
    void testFailsWhereItFindsNothingToRun() {
        assertThat(xop("test", folder).fails(1)).contains("no tests");
        assertThat(xop("test", folder.resolve("absent")).fails(1)).contains("absent");
    }

    @Test
    void explainGoesBySourceLine() throws IOException {
        Path file = write("a.xop", PADDED);
        assertThat(xop("explain", file).succeeds())
                .containsSubsequence("op f", "a.xop:2", "wide = pad(x, 2)", "padding-elimination");
        JsonObject remark = first(first(xop("explain", file, "--format", "json").succeeds())
                .get("remarks")
                .toString());
        assertThat(remark.get("pass").getAsString()).isEqualTo("padding-elimination");
        assertThat(remark.get("line").getAsInt()).isEqualTo(2);
    }

    @Test
    void explainDrawsTheGraph() throws IOException {
        assertThat(xop("explain", write("a \"b\".xop", PADDED), "--format", "dot", "-O0")
                        .succeeds())
                .startsWith("digraph \"f\" {")
                .contains("x: f32[4]", "wide: f32[8]\\na \\\"b\\\".xop:2", "n0 -> ");
    }
}
