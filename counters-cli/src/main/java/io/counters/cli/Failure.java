package io.counters.cli;

/** Ends a command with a message and an exit code. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final Exit exit;

    Failure(Exit exit, String message) {
        super(message);
        this.exit = exit;
    }
}
