package dev.xop.lsp;

import static org.assertj.core.api.Assertions.assertThat;

import org.eclipse.lsp4j.TextEdit;
import org.junit.jupiter.api.Test;

/** Formatting and colours. */
class TextTest extends InEditor {
    private static final String TIDY = "# 😀\nop f(x: f32) {\n  y = x + 1\n  return y\n}\n";

    private String formatted(String text) {
        return Editor.apply(text, editor.format(type(text)));
    }

    @Test
    void formattingGivesTheOneStyle() {
        assertThat(formatted("# 😀\nop f(x:f32){\n\ty=x+1\n\treturn y\n}")).isEqualTo(TIDY);
        assertThat(formatted("\n\n# 😀\nop f(x: f32)\n{\n  y = x + 1\n  return y\n}\n\n\n"))
                .isEqualTo(TIDY);
        assertThat(formatted(" \n\n")).isEmpty();
    }

    @Test
    void formattingKeepsLineEndsAndTheByteOrderMark() {
        String windows = "\uFEFF" + TIDY.replace("\n", "\r\n");
        assertThat(editor.format(type(windows))).isEmpty();
        assertThat(formatted(windows.replace("#", "  #").replace(" + ", "+"))).isEqualTo(windows);
    }

    @Test
    void formattingTouchesOnlyWhatIsWrong() {
        assertThat(editor.format(type(TIDY.replace(" + ", "+"))))
                .extracting(TextEdit::getNewText)
                .containsExactly("  y = x + 1\n");
        assertThat(editor.format(type("op f(x:f32)=x+"))).isEmpty();
    }

    @Test
    void coloursTellKeywordsFromNamesThatAreSpeltAlike() {
        assertThat(editor.colours(
                        type("op 𝑓(inout test: f32) {  # c\r\n  op = abs(test) + 1.5\r\n  return max(true, \"s\"")))
                .containsExactly(
                        "op/keyword",
                        "𝑓/function",
                        "inout/keyword",
                        "test/variable",
                        "f32/type",
                        "# c/comment",
                        "op/variable",
                        "abs/function",
                        "test/variable",
                        "1.5/number",
                        "return/keyword",
                        "max/function",
                        "true/keyword",
                        "\"s\"/string");
    }
}
