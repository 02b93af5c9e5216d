package dev.xop.api;

import java.util.Locale;
import java.util.Optional;

/**
 * What a pass did or declined to do, and why. The message is for people, and its wording may change.
 *
 * @param sourceLine the text of the line on which the location starts
 */
public record Remark(String pass, Kind kind, Optional<Location> location, String sourceLine, String message) {
    /** Whether the pass changed the op. */
    public enum Kind {
        APPLIED,
        DECLINED,
        INFO;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
