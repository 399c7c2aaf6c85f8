package io.counters.cli;

/**
 * Shows a copy's progress on standard error: a number that moves on a terminal, and in a log a line whenever it has
 * grown by half. The total is not known beforehand.
 */
final class CopyProgress implements AutoCloseable {
    private final Invocation call;
    private long count;
    private long logged;
    private boolean lineIsOpen;

    CopyProgress(Invocation call) {
        this.call = call;
    }

    void show(long dealtWith) {
        count = dealtWith;
        if (call.options.quiet || count == 0) {
            return;
        }
        String line = "Copying, then comparing: " + count + " so far";
        if (call.terminal.interactive()) {
            call.terminal.err().print("\r" + line);
            call.terminal.err().flush();
            lineIsOpen = true;
        } else if (count > logged + logged / 2) {
            logged = count;
            call.note(line);
        }
    }

    long count() {
        return count;
    }

    @Override
    public void close() {
        if (lineIsOpen) {
            call.terminal.err().println();
        }
    }
}
