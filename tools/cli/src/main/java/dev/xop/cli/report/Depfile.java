package dev.xop.cli.report;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;

/** The files that modules were made from, as a Makefile rule that Make, Ninja and CMake all read. */
public final class Depfile {
    private Depfile() {}

    /** Each input also gets an empty rule, so that Make carries on when an import is deleted along with its use. */
    public static String of(List<Path> modules, List<Path> inputs) throws IOException {
        StringJoiner targets = new StringJoiner(" ");
        for (Path module : modules) {
            targets.add(escape(module));
        }
        StringBuilder prerequisites = new StringBuilder();
        StringBuilder emptyRules = new StringBuilder();
        for (Path input : inputs) {
            prerequisites.append(" \\\n  ").append(escape(input));
            emptyRules.append('\n').append(escape(input)).append(":\n");
        }
        return targets + ":" + prerequisites + "\n" + emptyRules;
    }

    private static String escape(Path path) throws IOException {
        String text = path.toString().replace(path.getFileSystem().getSeparator(), "/");
        // Make has no escape for these that Ninja reads too, and would take what follows them as its own syntax.
        if (text.chars().anyMatch(c -> Character.isISOControl(c) || c == ';' || c == '|' || c == '\\')) {
            throw new IOException("a depfile cannot name " + text.replaceAll("\\p{Cntrl}", "?")
                    + ": the path holds a control character, `;`, `|` or `\\`");
        }
        return text.replace("$", "$$").replaceAll("[ #]|:(?!/)", "\\\\$0");
    }
}
