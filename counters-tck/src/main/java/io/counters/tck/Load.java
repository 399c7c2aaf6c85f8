package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.CounterNotWritableException;
import io.counters.Counters;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Threads that each keep making a call until they are stopped, counting those begun and those acknowledged. */
final class Load implements AutoCloseable {
    private final AtomicLong begun = new AtomicLong();
    private final AtomicLong acknowledged = new AtomicLong();
    private final List<Future<Boolean>> threads;
    private volatile boolean stopped;

    Load(Subject test, List<? extends Runnable> calls) {
        threads = calls.stream()
                .map(call -> test.inBackground(() -> repeat(call)))
                .toList();
    }

    /** Increments the sharded counter of this name through each client. */
    static Load onCounter(Subject test, List<Counters> clients, String name) {
        return new Load(
                test,
                clients.stream()
                        .<Runnable>map(client -> client.shardedCounter(name)::increment)
                        .toList());
    }

    private boolean repeat(Runnable call) {
        while (!stopped) {
            begun.incrementAndGet();
            try {
                call.run();
                acknowledged.incrementAndGet();
            } catch (CounterNotWritableException e) {
                LockSupport.parkNanos(2_000_000);
            }
        }
        return true;
    }

    long begun() {
        return begun.get();
    }

    long acknowledged() {
        return acknowledged.get();
    }

    void awaitMore(int calls) {
        long target = acknowledged() + calls;
        Subject.eventually(() -> {
            Subject.resultsOf(threads.stream().filter(Future::isDone).toList());
            assertThat(acknowledged()).isGreaterThanOrEqualTo(target);
        });
    }

    /** Waits for the calls under way, throws if any call failed, and returns how many succeeded. */
    long stop() {
        close();
        Subject.resultsOf(threads);
        return acknowledged();
    }

    @Override
    public void close() {
        stopped = true;
    }
}
