package dev.xop.backends;

/** A backend is not installed, or cannot be. The message says what to do. */
public final class BackendUnavailableException extends RuntimeException {
    BackendUnavailableException(String message) {
        super(message);
    }
}
