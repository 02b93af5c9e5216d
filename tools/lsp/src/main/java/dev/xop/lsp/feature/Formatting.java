package dev.xop.lsp.feature;

import dev.xop.frontend.format.Formatter;
import dev.xop.ir.source.SourceFile;
import dev.xop.lsp.analysis.Analysis;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextEdit;

/** Formatting: the edits that give the style of {@code xop fmt}. A file that does not parse gets none. */
public final class Formatting {
    private static final Pattern AFTER_LINE_END = Pattern.compile("(?<=\n)");

    private Formatting() {}

    /** Lines that are already right are left alone where that is easy to see, so that cursors and marks stay put. */
    public static List<TextEdit> of(Analysis analysis) {
        SourceFile file = analysis.file();
        Formatter.Formatted formatted = Formatter.format(file);
        if (!formatted.errors().isEmpty()) {
            return List.of();
        }
        // Line ends are the editor's choice.
        String text = file.text().contains("\r\n") ? formatted.text().replace("\n", "\r\n") : formatted.text();
        List<String> before = AFTER_LINE_END.splitAsStream(file.text()).toList();
        List<String> after = AFTER_LINE_END.splitAsStream(text).toList();
        if (before.size() == after.size()) {
            return IntStream.range(0, before.size())
                    .filter(line -> !before.get(line).equals(after.get(line)))
                    .mapToObj(line -> replace(analysis, line, line + 1, after.subList(line, line + 1)))
                    .toList();
        }
        int shorter = Math.min(before.size(), after.size());
        int head = 0;
        while (head < shorter && before.get(head).equals(after.get(head))) {
            head++;
        }
        int tail = 0;
        while (head + tail < shorter
                && before.get(before.size() - 1 - tail).equals(after.get(after.size() - 1 - tail))) {
            tail++;
        }
        return List.of(replace(analysis, head, before.size() - tail, after.subList(head, after.size() - tail)));
    }

    /** The range ends at the start of a line even if the file has no such line: only then does Neovim add no blank one. */
    private static TextEdit replace(Analysis analysis, int fromLine, int toLine, List<String> lines) {
        return new TextEdit(
                new Range(lineStart(analysis, fromLine), lineStart(analysis, toLine)), String.join("", lines));
    }

    private static Position lineStart(Analysis analysis, int line) {
        return line == 0 ? analysis.places().position(analysis.file(), 0) : new Position(line, 0);
    }
}
