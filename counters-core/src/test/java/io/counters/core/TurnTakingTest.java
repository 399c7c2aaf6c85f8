package io.counters.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class TurnTakingTest {
    private static final Duration ROUND_TRIP = Duration.ofMillis(10);
    private static final Duration LONGER_THAN_A_TURN = Duration.ofMillis(200);

    private final VirtualTime time = new VirtualTime();
    private final Store memory = new MemoryStore();

    /** Odd while the busy client's write is on its way. */
    private final AtomicLong activity = new AtomicLong();

    private interface Writes {
        Outcome apply(Supplier<Outcome> send);
    }

    @Test
    void aClientThatWritesWithoutABreakLetsAnotherIn() {
        AtomicBoolean stop = new AtomicBoolean();
        try (Counters busy = client(this::alwaysWins);
                Counters newcomer = client(this::winsOnlyInAGap)) {
            CompletableFuture<Long> added = CompletableFuture.supplyAsync(
                    () -> {
                        long count = 0;
                        for (; !stop.get(); count++) {
                            busy.atomicLong("hot").increment();
                        }
                        return count;
                    },
                    time::start);
            try {
                passUntil(() -> activity.get() > 4);
                for (int i = 0; i < 5; i++) {
                    newcomer.atomicLong("hot").increment();
                    long seen = activity.get();
                    passUntil(() -> activity.get() > seen + 2);
                }
            } finally {
                stop.set(true);
            }
            passUntil(added::isDone);
            long total = added.join() + 5;
            assertThat(newcomer.atomicLong("hot").get()).isEqualTo(total);
        }
    }

    @Test
    void aWriteThatWasHeldUpDoesNotUseUpTheNextCallsTime() {
        Duration timeout = Duration.ofSeconds(2);
        AtomicBoolean hold = new AtomicBoolean();
        Writes heldOnce = send -> {
            if (hold.getAndSet(false)) {
                time.pass(timeout.multipliedBy(3).dividedBy(5));
            }
            return send.get();
        };
        try (Counters held = builder(heldOnce).timeout(timeout).build();
                Counters rival = client(Supplier::get)) {
            held.atomicLong("hot").increment();
            rival.atomicLong("hot").increment();
            time.pass(LONGER_THAN_A_TURN);
            hold.set(true);
            held.atomicLong("hot").increment();
            time.pass(LONGER_THAN_A_TURN);

            assertThat(held.atomicLong("hot").increment()).isEqualTo(4);
        }
    }

    private void passUntil(BooleanSupplier condition) {
        for (int millis = 0; !condition.getAsBoolean(); millis++) {
            assertThat(millis).as("milliseconds waited").isLessThan(10_000);
            time.pass(Duration.ofMillis(1));
        }
    }

    private Outcome alwaysWins(Supplier<Outcome> send) {
        activity.incrementAndGet();
        time.pass(ROUND_TRIP);
        activity.incrementAndGet();
        return send.get();
    }

    private Outcome winsOnlyInAGap(Supplier<Outcome> send) {
        long before = activity.get();
        time.pass(ROUND_TRIP);
        return before % 2 == 0 && activity.get() == before ? send.get() : new Outcome.Conflict();
    }

    private Counters client(Writes writes) {
        return builder(writes).build();
    }

    private DistributedCounters.Builder builder(Writes writes) {
        Store store = (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(),
                new Class<?>[] {Store.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "comparesAndSwaps" -> true;
                    case "apply" -> writes.apply(() -> memory.apply((Change) arguments[0], (Deadline) arguments[1]));
                    default -> method.invoke(memory, arguments);
                });
        return time.builder().store(store).noCleanUp();
    }
}
