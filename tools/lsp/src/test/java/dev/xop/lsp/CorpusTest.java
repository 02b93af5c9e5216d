package dev.xop.lsp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xop.api.Options;
import dev.xop.frontend.format.Formatter;
import dev.xop.ir.source.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.eclipse.lsp4j.DiagnosticSeverity;

/** The project's own programs, whole and half typed. */
class CorpusTest {
    private static final Path TESTDATA = Path.of(System.getProperty("xop.root"), "testdata");

    private Editor editor;

    @BeforeProperty
    void start() throws IOException {
        editor = new Editor(Options.defaults());
    }

    @AfterProperty
    void stop() throws IOException {
        editor.close();
    }

    private static List<Path> programs(String folder) throws IOException {
        try (Stream<Path> files = Files.walk(TESTDATA.resolve(folder))) {
            return files.filter(file -> file.toString().endsWith(".xop"))
                    .sorted()
                    .toList();
        }
    }

    @Provide
    Arbitrary<Path> examples() throws IOException {
        return Arbitraries.of(programs("examples"));
    }

    @Provide
    Arbitrary<Path> correctPrograms() throws IOException {
        return Arbitraries.of(Stream.concat(programs("examples").stream(), programs("tests").stream())
                .toList());
    }

    @Property
    void aCorrectProgramHasNoErrors(@ForAll("correctPrograms") Path file) throws Exception {
        Editor.Tab tab = editor.type(file.toUri().toString(), Files.readString(file));
        assertThat(editor.diagnostics(tab)).noneMatch(found -> found.getSeverity() == DiagnosticSeverity.Error);
        editor.close(tab);
    }

    @Property(tries = 200, seed = "8")
    void everyRequestIsAnsweredWithAStretchMissing(@ForAll("examples") Path file, @ForAll Random random)
            throws IOException {
        String text = Files.readString(file);
        int from = random.nextInt(text.length());
        int to = Math.min(text.length(), from + (1 << random.nextInt(12)));
        Editor.Tab tab =
                editor.type(file.toUri().toString(), text.substring(0, from) + Editor.CURSOR + text.substring(to));
        editor.hover(tab);
        editor.definition(tab);
        editor.signature(tab);
        assertThat(editor.completion(tab))
                .allMatch(
                        item -> item.getTextEdit().getLeft().getRange().getEnd().equals(tab.cursor()));
        assertThat(editor.hinted(tab).replaceAll("«.*?»", "")).isEqualTo(tab.text());
        assertThat(editor.colours(tab)).noneMatch(colour -> colour.startsWith(" "));
        assertThat(Editor.apply(tab.text(), editor.format(tab)))
                .isEqualTo(Formatter.format(new SourceFile("", tab.text())).text());
        editor.close(tab);
    }
}
