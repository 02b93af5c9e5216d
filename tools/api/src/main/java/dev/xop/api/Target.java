package dev.xop.api;

import java.util.Locale;

/** The consumer that a module is tuned for. */
public enum Target {
    /** XLA on a CPU. */
    CPU,
    /** XLA on a GPU. */
    GPU,
    /** XLA on a TPU. */
    TPU,
    /** IREE on any device. */
    IREE;

    /** The name that the command line and manifests use. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
