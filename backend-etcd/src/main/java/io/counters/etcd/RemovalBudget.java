package io.counters.etcd;

import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import io.counters.support.Deadlines;
import io.etcd.jetcd.KeyValue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/**
 * Keeps bulk removal from filling etcd, where a deleted key takes up more room until the next compaction. A trickle
 * passes however full etcd is, and without asking, so that an occasional delete or expiry is unaffected. Thread-safe.
 */
final class RemovalBudget {
    private static final int LIMIT_PERCENT = 90;
    private static final long TRICKLE_BYTES = 4 << 10;
    private static final Duration TRICKLE_PERIOD = Duration.ofMillis(250);
    private static final Duration MEASUREMENT_LIFE = Duration.ofSeconds(10);
    private static final int BYTES_PER_REVISION = 64;
    private static final int KEYS_PER_CELL = 4;

    private final EtcdConnection connection;
    private final Keys keys;
    private Future<?> measurement = CompletableFuture.completedFuture(null);
    private long credit;
    private long creditEnds = System.nanoTime();
    private boolean noMoreRoom;

    RemovalBudget(EtcdConnection connection, Keys keys) {
        this.connection = connection;
        this.keys = keys;
    }

    static StoreRejectedException refusal() {
        return new StoreRejectedException("removing more would take etcd past " + LIMIT_PERCENT
                + "% of its quota, since deleted keys take up room until they are compacted; compact etcd and try"
                + " again, and if that is not enough, raise its quota");
    }

    /** Returns whether there is room to delete these entries, and if so counts them as deleted. */
    boolean allowsDeleting(List<KeyValue> entries, Deadline deadline) {
        long keyBytes =
                entries.stream().mapToLong(entry -> entry.getKey().size()).sum();
        return allows(keyBytes + (long) entries.size() * BYTES_PER_REVISION, deadline);
    }

    /** Counts the deletion or rewriting of a cell's own keys, or throws the {@link #refusal}. */
    void spendOnCell(String key, Deadline deadline) {
        long bytes = (long) KEYS_PER_CELL * (keys.cell(key).start().size() + BYTES_PER_REVISION);
        if (!allows(Math.min(bytes, TRICKLE_BYTES), deadline)) {
            throw refusal();
        }
    }

    private boolean allows(long bytes, Deadline deadline) {
        while (true) {
            Future<?> pending;
            synchronized (this) {
                if (System.nanoTime() - creditEnds >= 0) {
                    grant(TRICKLE_BYTES, TRICKLE_PERIOD);
                    noMoreRoom = false;
                }
                if (bytes <= credit) {
                    credit -= bytes;
                    return true;
                }
                if (noMoreRoom) {
                    return false;
                }
                if (measurement.isDone()) {
                    measurement = connection.usage().thenAccept(usage -> measured(usage, bytes));
                }
                pending = measurement;
            }
            await(pending, deadline);
        }
    }

    /** Grants a quarter of the room: the sizes here are estimates, a busy etcd reports its own late, and others write. */
    private synchronized void measured(Optional<MetricsPage.Usage> usage, long wanted) {
        // A negative quota is none.
        long share = usage.filter(found -> found.quota() > 0)
                .map(found -> (found.quota() / 100 * LIMIT_PERCENT - found.bytesInUse()) / 4)
                .orElse(Long.MAX_VALUE);
        noMoreRoom = share < wanted;
        grant(Math.max(share, Math.min(credit, TRICKLE_BYTES)), noMoreRoom ? TRICKLE_PERIOD : MEASUREMENT_LIFE);
    }

    private void grant(long bytes, Duration life) {
        credit = bytes;
        creditEnds = System.nanoTime() + life.toNanos();
    }

    private static void await(Future<?> measurement, Deadline deadline) {
        try {
            Deadlines.await(measurement, deadline, "etcd's /metrics page", false);
        } catch (ExecutionException e) {
            throw new StoreUnavailableException("etcd did not say how full it is", e);
        }
    }
}
