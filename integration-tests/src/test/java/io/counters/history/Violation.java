package io.counters.history;

/** A history that breaks a guarantee. */
public final class Violation extends AssertionError {
    private static final long serialVersionUID = 1;

    public Violation(String message) {
        super(message);
    }
}
