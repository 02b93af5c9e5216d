package dev.xop.api;

import dev.xop.ir.source.SourceFile;
import dev.xop.ir.source.Span;
import java.util.Optional;

/**
 * A place in a source file. Lines and columns count from 1, and columns in code points.
 *
 * @param path the file, spelt as it was given or imported
 */
public record Location(String path, int line, int column, int endLine, int endColumn) {
    static Optional<Location> of(Span span) {
        SourceFile file = span.file();
        return file.path().isEmpty()
                ? Optional.empty()
                : Optional.of(new Location(
                        file.path(), span.line(), span.column(), file.line(span.end()), file.column(span.end())));
    }

    @Override
    public String toString() {
        return path + ":" + line + ":" + column;
    }
}
