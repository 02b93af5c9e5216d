package dev.xop.lsp;

import dev.xop.api.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an editor of its own, on an empty folder. */
abstract class InEditor {
    @TempDir
    Path folder;

    Editor editor;

    @BeforeEach
    void start() throws IOException {
        editor = new Editor(Options.defaults());
    }

    @AfterEach
    void stop() throws IOException {
        editor.close();
    }

    void restart(Options options) throws IOException {
        editor.close();
        editor = new Editor(options);
    }

    String uri(String name) {
        return folder.resolve(name).toUri().toString();
    }

    Editor.Tab type(String text) {
        return editor.type(uri("main.xop"), text);
    }

    Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }
}
