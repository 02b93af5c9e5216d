package dev.xop.api;

import java.util.Locale;

/** What runs an op. All but {@link #BUILTIN} need the Python environment that {@code xop setup} makes. */
public enum Backend {
    /** xop's own interpreter. */
    BUILTIN,
    /** XLA's CPU backend. */
    XLA,
    /** IREE's CPU backend. */
    IREE,
    /** StableHLO's reference interpreter. */
    REFERENCE;

    /** The name that the command line uses. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
