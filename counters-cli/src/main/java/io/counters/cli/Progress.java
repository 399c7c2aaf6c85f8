package io.counters.cli;

import io.counters.CountersException;
import io.counters.DistributedCountDownLatch;
import java.util.Locale;

/** Shows a latch's progress on standard error: a bar that moves on a terminal, and a line per tenth in a log. */
final class Progress implements AutoCloseable {
    private static final int WIDTH = 30;
    private static final long REFRESH_MILLIS = 250;

    private final Invocation call;
    private final Thread follower;
    private long total;
    private long lastTenth = -1;
    private boolean barIsOpen;
    private boolean closed;

    private Progress(Invocation call, DistributedCountDownLatch latch, long total) {
        this.call = call;
        this.total = total;
        this.follower = new Thread(() -> poll(latch), "counters-progress");
    }

    /** Follows the latch on a thread of its own, so that a slow read never delays the wait. */
    static Progress follow(Invocation call, DistributedCountDownLatch latch, long total) {
        Progress progress = new Progress(call, latch, total);
        if (!call.options.quiet) {
            progress.follower.setDaemon(true);
            progress.follower.start();
        }
        return progress;
    }

    private void poll(DistributedCountDownLatch latch) {
        try {
            while (true) {
                try {
                    show(latch.getCount());
                } catch (CountersException ignored) {
                    // The wait itself reports what matters, and rides out the rest.
                }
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

    synchronized void complete() {
        show(0);
        close();
    }

    private synchronized void show(long left) {
        if (closed || call.options.quiet) {
            return;
        }
        // An up-down latch has no total, so its highest count stands in.
        total = Math.max(total, left);
        double done = left == 0 ? 1 : Math.min(0.999, (double) (total - left) / total);
        int filled = (int) (done * WIDTH);
        String bar = String.format(
                Locale.ROOT,
                "[%s%s] %3d%%  %d left",
                "#".repeat(filled),
                ".".repeat(WIDTH - filled),
                (int) (done * 100),
                left);
        if (call.terminal.interactive()) {
            call.terminal.err().print("\r" + bar + "\033[K");
            call.terminal.err().flush();
            barIsOpen = true;
        } else if ((long) (done * 10) != lastTenth) {
            lastTenth = (long) (done * 10);
            call.note(bar);
        }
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
