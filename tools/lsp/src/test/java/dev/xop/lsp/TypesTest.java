package dev.xop.lsp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xop.api.Options;
import dev.xop.frontend.builtin.Builtins;
import dev.xop.frontend.builtin.call.Builtin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.lsp4j.InlayHintParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hover and inlay hints. */
class TypesTest extends InEditor {
    private void assertHints(String hinted) {
        assertThat(editor.hinted(type(hinted.replaceAll("«.*?»", "")))).isEqualTo(hinted);
    }

    private String hover(String text) {
        return editor.hover(type(text));
    }

    @Test
    void hintsNameUnboundSizes() {
        assertHints("""
                const K = 100
                const ONES«: f32[3]» = ones([3])
                def normalize(x«: f32[B, D]»)« -> f32[B, D]» = x * rsqrt(sum(x * x, axis=-1, keepdims=true))
                op search(queries: f32[B, D], db: f32[N, D])« -> (f32[B, 100], i32[B, 100])» {
                  scores«: f32[B, N]» = normalize(queries) @ db.T
                  scores[0] = 0
                  scores += 1
                  k = K
                  values«: f32[B, 100]», ids«: i32[B, 100]» = approx_top_k(scores, k, recall=0.95)
                  return values, ids
                }
                """);
    }

    @Test
    void aFieldThatIsAssignedGetsNoHint() {
        assertHints("op f(x: f32[2])« -> f32[2]» { p«: {w: f32[2]}» = {w: x}; p.w = x * 2; return p.w }");
    }

    @Test
    void trialValuesFindTheTypesThatNeedANumber() {
        assertHints("""
                op halves(x: T[N, D]) -> T {
                  norms«: T[N]» = sum(x * x, axis=1)
                  pairs«: T[?, 2, D]» = reshape(x, [N // 2, 2, D])
                  tiles«: 4 × T[?, D]» = split_nd(x, [4, 1])
                  best«: i32[D]» = argmax(pairs[:, 0], axis=0)
                  return sum(norms)
                }
                """);
        assertThat(hover("op f(x: f32[N]) { ‸y = x[: N // 2]; return y }")).contains("y: f32[?]", "trial values");
    }

    @Test
    void theHintsInTheManualAreTheRealOnes() throws IOException {
        String page = Files.readString(Path.of(System.getProperty("xop.root"), "docs", "editors.md"));
        String example = page.split("```xop.*\\n")[1].split("```")[0];
        assertThat(editor.hinted(type(example)).replaceAll("[«»]", "").lines().filter(line -> line.contains("#")))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(line.strip()).startsWith(line.split("# ")[1] + " = "));
    }

    @Test
    void aDefineGivesNumbers() throws IOException {
        restart(Options.defaults().withDefine("N", "2**4").withDefine("T", "bf16"));
        assertHints("op f(x: T[N, D])« -> bf16[8, D]» = x[: N // 2]");
        assertThat(hover("const N = 3\nconst M = ‸N")).contains("const N = 3", "N = 16");
    }

    @Test
    void opsCountBeforeAnnotationsAndThoseBeforeTests() {
        assertHints("""
                test "first" { r«: f32[2]» = f([1, 2]); s = tested(typed(r)); expect s == s }
                op f(x: f32[N])« -> f32[N]» = x
                def typed(x: f32[M])« -> f32[M]» = x
                def tested(x«: f32[2]»)« -> f32[2]» = x
                def unused(x) { y = x; return y }
                """.replace("s = ", "s«: f32[2]» = "));
    }

    @Test
    void aDefCalledInSeveralWaysListsThem() {
        String calls = "\nop f(a: f32[N], b: i32) = id(a), id(b), id(a)";
        assertThat(editor.hinted(type("def id(x) = x" + calls))).startsWith("def id(x«: f32[N] | …»)");
        assertThat(hover("def id(x) = ‸x" + calls)).isEqualTo("```xop\nx: f32[N]\nx: i32\n```");
        assertThat(hover("const A = [‸i for i in range(100)]"))
                .contains("i = 3\n…")
                .doesNotContain("i = 4");
    }

    @Test
    void aBrokenLineSparesTheOthers() {
        assertHints("""
                op f(x: f32[N]) {
                  a«: f32[N]» = x + 1
                  b = a * * 2
                  c«: f32» = sum(a)
                  d = max(
                op g(x: i32[3])« -> i32[3]» = x
                """);
        assertThat(hover("op f(x: f32[N]) {\n  a = x + 1\n  b = sum(‸a, ")).contains("a: f32[N]");
        assertThat(hover("def g(v, by=2) = v *\nop f(x: f32) = ‸g(x)")).contains("def g(v, by=2)");
        assertThat(hover("# Scales.\ndef g(v by) = v\nop f(x: f32) = ‸g(x)")).contains("def g(…)", "Scales.");
        assertThat(hover("op f(x: f32[N]) {\n  b = su‸m(x, ")).contains("keepdims=false");
    }

    @Test
    void hintsKeepToTheRangeAskedFor() {
        Editor.Tab tab = type("const A = ones([1])\nconst B = ones([2])\nconst C = ones([3])");
        Range second = new Range(new Position(1, 0), new Position(2, 0));
        assertThat(Editor.await(editor.documents().inlayHint(new InlayHintParams(tab.id(), second))))
                .extracting(hint -> hint.getLabel().getLeft())
                .containsExactly(": f32[2]");
    }

    @Test
    void hoverDocumentsBuiltinsAndTypesTheCall() {
        Builtin sum = (Builtin) Builtins.lookup("sum").orElseThrow();
        assertThat(hover("op f(x: f32[B, N]) = s‸um(x, axis=1)"))
                .contains(sum.signature(), sum.documentation(), "sum(…): f32[B]");
        assertThat(hover("op f(x: f32[B, N]) = x.sum‸(0)")).contains(sum.signature(), "sum(…): f32[N]");
        assertThat(hover("op f(x: f32[B, N]) = sum(x, ‸axis=1)")).contains("A parameter of `sum(");
        assertThat(hover("op f(x: f32[N]) { ‸sum = sum(x); return sum }")).isEqualTo("```xop\nsum: f32\n```");
    }

    @Test
    void hoverShowsTheCommentAboveAnImportedDef() throws IOException {
        write(
                "lib.xop",
                "# Not this.\r\n\r\n# Scales `x`.\r\n# Gently.\r\ndef scale(x: T[..., N], by=2) -> T[..., N] = x * by");
        assertThat(hover("import \"lib.xop\"\nop f(x: f32[3]) = ‸scale(x)"))
                .contains("def scale(x: T[..., N], by=2) -> T[..., N]", "Scales `x`.\nGently.")
                .doesNotContain("Not this");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            op f(a: f32[B, D], b: f32[N, D]) = a ‸@ b.T | a @ b.T: f32[B, N]
            op f(a: f32[B, D]) = a.‸T                   | a.T: f32[D, B]
            op f(a: f32[B, D]) = a[0‸]                  | a[0]: f32[D]
            op f(a: f32[B, D]) = zeros(a.‸shape)        | a.shape = (B, D)
            op f(𝑎: f32[3]) = 𝑎 + 𝑎‸                    | 𝑎: f32[3]
            const ‸K = 2 * 50                           | K = 100
            """)
    void hoverTypesExpressions(String text, String shown) {
        assertThat(hover(text)).contains("```xop\n" + shown + "\n```");
    }

    @ParameterizedTest
    @ValueSource(strings = {"‸", "# s‸um", "const A = 1 +‸  2", "const A = ‸12", "const A = (1 + ‸nothing)"})
    void thereIsNothingToSayOfTheRest(String text) {
        assertThat(hover(text)).isEmpty();
    }
}
