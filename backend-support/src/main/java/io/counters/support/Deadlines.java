package io.counters.support;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/**
 * Keeps a request within its deadline. An interrupt stays set. {@code server} is what a message says was waited for,
 * such as {@code etcd}.
 */
public final class Deadlines {
    private static final int SOCKET_BUFFER_BYTES = 32 * 1024;

    private Deadlines() {}

    /**
     * Checks that a request is still worth sending.
     *
     * @throws StoreUnavailableException if the time is up, or the thread is interrupted
     */
    public static void requireTimeLeft(Deadline deadline, String server) {
        if (deadline.hasPassed()) {
            throw new StoreUnavailableException(server + " did not answer in time");
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new StoreUnavailableException("interrupted while waiting for " + server);
        }
    }

    /**
     * Returns whether there is time for another step like the last, with room to spare.
     *
     * @param beganNanos the {@link System#nanoTime} at which the last began
     */
    static boolean fitsAnotherStep(Deadline deadline, long beganNanos) {
        return deadline.remainingMillis() > 3 * NANOSECONDS.toMillis(System.nanoTime() - beganNanos) + 1;
    }

    /**
     * Returns whether a socket takes a request of this size without blocking. Writing has no timeout, so a larger one
     * needs a thread that the caller can walk away from, in case the server has stopped reading.
     */
    public static boolean fitsSocketBuffer(long bytes) {
        return bytes < SOCKET_BUFFER_BYTES;
    }

    /** Returns the time left as a socket's timeout: at least 1, and cut to fit. */
    public static int timeoutMillis(Deadline deadline) {
        return (int) Math.min(Integer.MAX_VALUE, deadline.remainingMillis());
    }

    /**
     * Waits for a reply, which it never cancels. At the deadline or an interrupt it throws what
     * {@link StoreFailures#unanswered} returns, caused by the {@link TimeoutException} or {@link InterruptedException}.
     *
     * @param mayHaveWritten whether a write of this call has been sent
     * @throws ExecutionException if the request failed, for the backend to say what that means
     */
    public static <T> T await(Future<T> reply, Deadline deadline, String server, boolean mayHaveWritten)
            throws ExecutionException {
        try {
            // Rounded up, so that a caller who is told of a timeout finds its deadline passed.
            return reply.get(deadline.hasPassed() ? 0 : deadline.remainingMillis() + 1, MILLISECONDS);
        } catch (TimeoutException e) {
            throw StoreFailures.unanswered(server + " did not answer in time", mayHaveWritten, e);
        } catch (InterruptedException e) {
            throw StoreFailures.interrupted(server, mayHaveWritten, e);
        }
    }
}
