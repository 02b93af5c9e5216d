package dev.xop.cli;

import java.io.IOException;

/** One of xop's commands, with its options already filled in by picocli. */
public interface Subcommand {
    /** @throws IOException with a message for the user, which names the file */
    ExitStatus execute(Terminal terminal) throws IOException;
}
