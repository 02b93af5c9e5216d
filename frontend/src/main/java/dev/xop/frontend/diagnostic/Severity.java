package dev.xop.frontend.diagnostic;

import java.util.Locale;

/** Whether a diagnostic stops the compilation. */
public enum Severity {
    ERROR,
    WARNING;

    /** The word that messages use. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
