package dev.xop.backends;

/** A consumer refused a module or crashed on it. The next run is unaffected. */
public final class BackendException extends RuntimeException {
    BackendException(String message) {
        super(message);
    }
}
