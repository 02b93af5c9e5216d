package dev.xop.frontend.evaluate;

/**
 * Abandons a statement that depends on something already reported. It carries no message, which is what keeps one
 * mistake from being reported again at every use of its result.
 */
final class Poisoned extends RuntimeException {
    Poisoned() {
        super(null, null, false, false);
    }
}
