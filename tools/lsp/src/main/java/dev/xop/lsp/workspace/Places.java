package dev.xop.lsp.workspace;

import dev.xop.ir.source.SourceFile;
import dev.xop.ir.source.Span;
import java.nio.file.Path;
import java.util.Optional;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;

/** Converts between the frontend's offsets and the protocol's positions. Both count UTF-16 units. */
public final class Places {
    private final BufferLoader loader;

    public Places(BufferLoader loader) {
        this.loader = loader;
    }

    /** A position beyond the end of its line, or of the file, means that end. */
    public int offset(SourceFile file, Position position) {
        if (position.getLine() >= file.lineCount()) {
            return file.text().length();
        }
        int line = Math.max(position.getLine(), 0) + 1;
        int column = Math.max(position.getCharacter() - indent(file, line), 0);
        return file.lineStart(line) + Math.min(column, file.lineText(line).length());
    }

    public Position position(SourceFile file, int offset) {
        int line = file.line(offset);
        return new Position(line - 1, offset - file.lineStart(line) + indent(file, line));
    }

    public Range range(Span span) {
        return new Range(position(span.file(), span.start()), position(span.file(), span.end()));
    }

    /** Absent for a span in no file, such as one in the value of a {@code -D}. */
    public Optional<Location> location(Span span) {
        return loader.bufferOf(span.file())
                .map(Buffer::uri)
                .or(() -> Optional.of(span.file().path())
                        .filter(path -> !path.isEmpty() && !path.startsWith("-D "))
                        .map(path -> Path.of(path).toUri().toString()))
                .map(uri -> new Location(uri, range(span)));
    }

    private int indent(SourceFile file, int line) {
        return line == 1 ? loader.bufferOf(file).map(Buffer::markLength).orElse(0) : 0;
    }
}
