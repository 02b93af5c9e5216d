package dev.xop.lsp.workspace;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The open buffers at one moment. Immutable, so a request sees the text that it was asked about. */
public final class Workspace {
    public static final Workspace EMPTY = new Workspace(Map.of());

    private final Map<String, Buffer> byUri;

    private Workspace(Map<String, Buffer> byUri) {
        this.byUri = byUri;
    }

    /** The buffer that changed last comes last. */
    public Workspace with(Buffer buffer) {
        Map<String, Buffer> changed = new LinkedHashMap<>(without(buffer.uri()).byUri);
        changed.put(buffer.uri(), buffer);
        return new Workspace(changed);
    }

    public Workspace without(String uri) {
        Map<String, Buffer> changed = new LinkedHashMap<>(byUri);
        changed.remove(uri);
        return new Workspace(changed);
    }

    /** The most recently changed first. */
    public List<Buffer> buffers() {
        List<Buffer> buffers = new ArrayList<>(byUri.values());
        Collections.reverse(buffers);
        return buffers;
    }

    public Optional<Buffer> find(String uri) {
        return Optional.ofNullable(byUri.get(uri));
    }

    /** The buffer of a file, even if the editor opened it through another link. */
    Optional<Buffer> find(Path path) {
        Path absolute = path.toAbsolutePath().normalize();
        return buffers().stream()
                .filter(buffer -> buffer.path().equals(absolute))
                .findFirst()
                .or(() -> buffers().stream()
                        .filter(buffer -> isSameFile(buffer.path(), absolute))
                        .findFirst());
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException absent) {
            return false;
        }
    }
}
