package io.counters.cli;

import io.counters.LatchDescription;
import io.counters.StepState;
import java.util.Locale;
import java.util.Optional;

/**
 * Shows a latch's progress on standard error: a bar that moves on a terminal, and in a log a line for each tenth and
 * each state of the final step.
 */
final class Progress implements AutoCloseable {
    private static final int WIDTH = 20;
    private static final long REFRESH_MILLIS = 250;

    /** A line that wrapped could not be drawn over. */
    private static final String REDRAW = "\033[?7l\r%s\033[K\033[?7h";

    private final Invocation call;
    private final String name;
    private final Thread follower = new Thread(this::poll, "counters-progress");
    private long total;
    private long lastTenth = -1;
    private StepState lastStep = StepState.NOT_STARTED;
    private boolean barIsOpen;
    private boolean closed;

    private Progress(Invocation call, String name, long total) {
        this.call = call;
        this.name = name;
        this.total = total;
    }

    /** Follows the latch on a thread of its own, so that a slow read never delays the wait. */
    static Progress follow(Invocation call, String name, long total) {
        Progress progress = new Progress(call, name, total);
        if (!call.options.quiet) {
            progress.follower.setDaemon(true);
            progress.follower.start();
        }
        return progress;
    }

    private void poll() {
        try {
            while (true) {
                // The wait itself reports what matters, and rides out the rest.
                Split.tryDescribe(call, name)
                        .filter(latch -> latch.abortReason().isEmpty())
                        .ifPresent(latch -> show(latch.count(), Optional.of(Split.of(latch))));
                Thread.sleep(REFRESH_MILLIS);
            }
        } catch (InterruptedException | IllegalStateException e) {
            // The wait is over.
        }
    }

    synchronized void note(String text) {
        endBar();
        call.note(text);
    }

    /** Shows the latch as open, and returns its split unless it can no longer be read. */
    Optional<Split> complete() {
        Optional<LatchDescription> latch = Split.tryDescribe(call, name);
        Optional<Split> split = latch.map(Split::of);
        synchronized (this) {
            show(0, split);
            close();
        }
        return split;
    }

    private synchronized void show(long left, Optional<Split> split) {
        if (closed || call.options.quiet) {
            return;
        }
        // An up-down latch has no total, so its highest count stands in.
        total = Math.max(total, left);
        double done = left == 0 ? 1 : Math.min(0.999, (double) (total - left) / total);
        int filled = (int) (done * WIDTH);
        String bar = String.format(
                Locale.ROOT,
                "[%s%s] %3d%%  %d left%s",
                "#".repeat(filled),
                ".".repeat(WIDTH - filled),
                (int) (done * 100),
                left,
                split.map(known -> ", " + known.summary()).orElse(""));
        StepState step = split.map(Split::step).orElse(lastStep);
        if (call.terminal.interactive()) {
            call.terminal.err().print(REDRAW.formatted(bar));
            call.terminal.err().flush();
            barIsOpen = true;
        } else if ((long) (done * 10) != lastTenth || step != lastStep) {
            call.note(bar);
        }
        lastTenth = (long) (done * 10);
        lastStep = step;
    }

    private void endBar() {
        if (barIsOpen) {
            call.terminal.err().println();
            barIsOpen = false;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        follower.interrupt();
        endBar();
    }
}
