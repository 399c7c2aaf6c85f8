package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.LatchOptions;
import io.counters.spi.Cell;
import io.counters.spi.Mark;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Background clean-up, from its lease to its removals. */
abstract class CleanUpContract extends StoreSubject {
    private static final Duration INTERVAL = Duration.ofMillis(100);

    CleanUpContract(SharedStores stores) {
        super(stores);
    }

    private Counters cleaner(FaultyStore store) {
        return client(store, builder -> builder.cleanUpEvery(INTERVAL));
    }

    private List<String> storedKeys() {
        return storedCells().stream()
                .map(cell -> cell.key().substring(prefix.length()))
                .toList();
    }

    @Test
    void whatHasExpiredOrWasLeftBehindGoesByItselfAndTheRestStays() {
        Counters counters = client();
        AtomicLongOptions plain = AtomicLongOptions.defaults();
        counters.atomicLong("old", plain.withExpireAfterCreate(HOUR)).increment();
        counters.atomicLong("orders", plain.withKeyRetention(HOUR)).add(1, "old");
        counters.atomicLong("orders").add(2, "live");
        counters.createCountDownLatch("old", 2, LatchOptions.defaults().withExpireAfterWrite(HOUR))
                .countDown("task");
        counters.createCountDownLatch("live", 2).countDown("task");
        create("shard/1-0.0/orphan", 5);
        Cell orders = storedCells().stream()
                .filter(cell -> cell.key().endsWith("/orders"))
                .findAny()
                .orElseThrow();
        clock.advance(HOUR.plusSeconds(1));

        cleaner(faultyStore());
        cleaner(faultyStore());

        eventually(() -> {
            assertThat(storedKeys())
                    .containsExactlyInAnyOrder("long/-/orders", "latch/default/live", "clean-up/-/default");
            assertThat(store().marks(orders)).map(Mark::delta).containsExactly(2L);
        });
        assertThat(counters.atomicLong("orders").add(2, "live")).isEqualTo(3);
        assertThat(counters.getCountDownLatch("live").getCount()).isOne();
    }

    @Test
    void anotherClientTakesOverFromOneThatIsCutOffAndThatOneClosesPromptly() {
        FaultyStore first = faultyStore();
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        AtomicInteger reclaims = new AtomicInteger();
        first.network().observe(request -> {
            threads.add(Thread.currentThread());
            reclaims.addAndGet(request.kind() == Request.Kind.RECLAIM ? 1 : 0);
        });
        Counters holder = cleaner(first);
        eventually(() -> assertThat(reclaims).hasPositiveValue());
        first.always(Fault.OUTAGE);
        createExpiring("long/-/old", in(HOUR));
        clock.advance(HOUR.plusSeconds(1));

        cleaner(faultyStore());

        eventually(() -> assertThat(storedKeys()).containsExactly("clean-up/-/default"));
        long closing = System.nanoTime();
        holder.close();
        assertThat(since(closing)).isLessThan(PROMPTLY);
        assertThat(threads).noneMatch(Thread::isAlive);
    }
}
