package io.counters.bench.parts;

import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.NewCell;
import io.counters.spi.Store;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Makes each write hold its record for 200 ms, in the order of arrival. Reads are not slowed. */
final class SlowRecords implements Stores.Interceptor {
    static final long WRITE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Store store;
    private final Map<String, Long> freeAt = new ConcurrentHashMap<>();

    SlowRecords(Store store) {
        this.store = store;
    }

    @Override
    public void before(String method, Object[] arguments) throws InterruptedException {
        if (arguments[0] instanceof Change change) {
            write(change.key());
        } else if (arguments[0] instanceof NewCell cell
                && store.read(Set.of(cell.key()), (Deadline) arguments[1]).isEmpty()) {
            write(cell.key());
        }
    }

    private void write(String key) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(book(key, System.nanoTime()) - System.nanoTime());
    }

    /** Returns when a write that arrives now ends. */
    long book(String key, long now) {
        return freeAt.merge(key, now + WRITE_NANOS, (busyUntil, unused) -> Math.max(busyUntil, now) + WRITE_NANOS);
    }
}
