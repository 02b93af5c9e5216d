package dev.xop.frontend.diagnostic;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a user meant. */
public final class Spelling {
    private static final int LONGEST_NAME = 64;

    private Spelling() {}

    /** The nearest candidate within a third of the name's length; the alphabet breaks ties. */
    public static Optional<String> closest(String written, Collection<String> candidates) {
        if (written.length() > LONGEST_NAME) {
            return Optional.empty();
        }
        int allowed = (written.length() + 1) / 3;
        return candidates.stream()
                .filter(name -> !name.equals(written) && Math.abs(name.length() - written.length()) <= allowed)
                .filter(name -> distance(written, name) <= allowed)
                .min(Comparator.<String>comparingInt(name -> distance(written, name))
                        .thenComparing(Comparator.naturalOrder()));
    }

    /** Edits from one name to the other, where swapping neighbours is one edit and case is free. */
    private static int distance(String from, String to) {
        String a = from.toLowerCase(Locale.ROOT);
        String b = to.toLowerCase(Locale.ROOT);
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
