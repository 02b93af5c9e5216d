package dev.xop.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** A test with a folder of its own for programs and outputs. */
abstract class InFolder {
    static final String DOUBLE = "op double(x: f32[N]) = x * 2\n";

    @TempDir
    Path folder;

    Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
