package io.counters.tck;

import java.util.concurrent.CompletableFuture;

/** Stops the thread that runs it until the test lets it go on. */
final class Gate implements Runnable {
    private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();

    @Override
    public void run() {
        reached.complete(true);
        opened.join();
    }

    void awaitArrival() {
        Subject.resultOf(reached);
    }

    void open() {
        opened.complete(true);
    }
}
