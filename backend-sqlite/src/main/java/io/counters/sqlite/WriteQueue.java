package io.counters.sqlite;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.jdbc.Session;
import io.counters.spi.Deadline;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets the writes that wait at one time, to whatever cells, share a transaction and so one sync of the disk. One of
 * their own threads runs it. A client's batches do not make this needless: it sends fences, retries and removals one
 * by one from many threads, and several clients may share a store. Thread-safe.
 */
final class WriteQueue {
    private final Database database;
    private final List<Job<?>> queued = new ArrayList<>();
    private boolean led;

    WriteQueue(Database database) {
        this.database = database;
    }

    /** Runs the work durably. It must throw {@link StoreRejectedException} only before it has written anything. */
    <T> T write(Deadline deadline, Database.Work<T> work) {
        Job<T> job = new Job<>(work);
        if (awaitEndOrLead(job, deadline)) {
            lead(job, deadline);
        }
        if (job.failure != null) {
            throw job.failure;
        }
        return requireNonNull(job.result);
    }

    /** Returns true if this thread is to run the next transaction, and false if another has run its job. */
    private synchronized boolean awaitEndOrLead(Job<?> job, Deadline deadline) {
        queued.add(job);
        while (led && !job.ended) {
            if (deadline.hasPassed() || Thread.currentThread().isInterrupted()) {
                throw queued.remove(job)
                        ? new StoreUnavailableException("another connection keeps the database locked")
                        : new OutcomeUnknownException("the commit did not end in time");
            }
            try {
                MILLISECONDS.timedWait(this, deadline.remainingMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        led |= !job.ended;
        return !job.ended;
    }

    private void lead(Job<?> own, Deadline deadline) {
        // The others join only once the lock is held, so that this thread's deadline cannot fail them.
        List<Job<?>> batch = new ArrayList<>(List.of(own));
        RuntimeException failure = new OutcomeUnknownException("the thread that ran the transaction died");
        try {
            database.write(deadline, session -> {
                takeQueued(batch);
                for (Job<?> job : batch) {
                    job.run(session);
                }
                return batch;
            });
            failure = null;
        } catch (RuntimeException e) {
            failure = e;
        } finally {
            end(batch, failure);
        }
    }

    private synchronized void takeQueued(List<Job<?>> batch) {
        batch.clear();
        batch.addAll(queued);
        queued.clear();
    }

    private synchronized void end(List<Job<?>> batch, @Nullable RuntimeException failure) {
        for (Job<?> job : batch) {
            queued.remove(job);
            job.ended = true;
            if (failure != null) {
                job.failure = failure;
            }
        }
        led = false;
        notifyAll();
    }

    private static final class Job<T> {
        private final Database.Work<T> work;
        private @Nullable T result;
        private @Nullable RuntimeException failure;
        private boolean ended;

        Job(Database.Work<T> work) {
            this.work = work;
        }

        void run(Session session) throws SQLException {
            try {
                result = work.run(session);
            } catch (StoreRejectedException e) {
                failure = e;
            }
        }
    }
}
