package io.counters.support;

import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs the requests of a blocking client that takes no deadline, each on a thread that the caller can walk away from.
 * That costs two switches of thread a request. Thread-safe.
 */
public final class RequestThreads {
    private static final int MOST_THREADS = 1_024;

    private final String server;
    private final ExecutorService threads;

    /** Starts no thread yet. {@code server} is as for {@link Deadlines}. */
    public RequestThreads(String threadName, String server) {
        this.server = server;
        this.threads = new ThreadPoolExecutor(
                0, MOST_THREADS, 30, TimeUnit.SECONDS, new SynchronousQueue<>(), new DaemonThreads(threadName));
    }

    /**
     * Runs the request at most once, and {@linkplain Deadlines#await waits} for it. One that is given up is
     * interrupted, and its answer dropped.
     *
     * @throws ExecutionException if the request threw
     */
    public <T> T call(Callable<T> request, boolean writes, Deadline deadline) throws ExecutionException {
        requireOpen();
        Deadlines.requireTimeLeft(deadline, server);
        Future<T> reply;
        try {
            reply = threads.submit(request);
        } catch (RejectedExecutionException e) {
            requireOpen();
            throw new StoreUnavailableException("too many requests are unanswered");
        }
        try {
            return Deadlines.await(reply, deadline, server, writes);
        } finally {
            reply.cancel(true);
        }
    }

    /** Throws {@link StoreFailures#closed} once this is closed. */
    public void requireOpen() {
        if (threads.isShutdown()) {
            throw StoreFailures.closed();
        }
    }

    /** Interrupts the requests, runs {@code disconnect} to end those that ignore it, and waits up to a second. */
    public void close(Runnable disconnect) {
        threads.shutdownNow();
        disconnect.run();
        DaemonThreads.awaitEnd(threads, Duration.ofSeconds(1));
    }
}
