package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.CounterNotWritableException;
import io.counters.CounterStatus;
import io.counters.CountersAdmin;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.StoreUnavailableException;
import io.counters.spi.Cell;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShardedRacesTest extends OnMemory {
    /** Which shard the second client then picks is random, and three in four of them show a loss. */
    @RepeatedTest(12)
    void firstAddsThatShareAWriteOfTheHeadDuringAResizeAreAllSummed() {
        ShardedCounter resizer = client().shardedCounter("n");
        resizer.increment();
        FaultyStore store = faultyStore();
        ShardedCounter newcomer = client(store).shardedCounter("n");
        Gate shardRead = gate();
        AtomicReference<Thread> opener = new AtomicReference<>();
        store.network().after(request -> request.key().contains("/shard/"), () -> {
            opener.set(Thread.currentThread());
            shardRead.run();
        });
        Future<Void> plain = newcomer.addAsync(1);
        shardRead.awaitArrival();
        Gate headRead = gate();
        store.network().after(request -> request.key().contains("/sharded/"), headRead);
        Future<CounterStatus> holdsTheHead = inBackground(newcomer::status);
        headRead.awaitArrival();

        Future<Boolean> keyed = newcomer.addAsync(1, "key");
        shardRead.open();
        eventually(() -> assertThat(opener.get().getStackTrace())
                .noneMatch(frame -> frame.getClassName().startsWith("io.counters")));
        resizer.resize(64);
        headRead.open();
        resultOf(plain);
        resultOf(keyed);
        resultOf(holdsTheHead);

        assertThat(resizer.sum()).isEqualTo(3);
        client().admin().setReadOnly("n", true);
        assertThatThrownBy(newcomer::increment).isInstanceOf(CounterNotWritableException.class);
    }

    @Test
    void aResizeThatSaysNothingChangedHasNotSetTheNumberOfAnAbsentCounter() {
        FaultyStore store = faultyStore();
        store.network().whenever(Request::isChange, Fault.OUTAGE);

        assertThatThrownBy(() -> impatientClient(store).shardedCounter("n").resize(8))
                .isInstanceOf(StoreUnavailableException.class);

        assertThat(client().shardedCounter("n").shards()).isEqualTo(1);
    }

    @Test
    void anAddEndsEvenIfEachRequestTakesLongerThanTheCounterLives() {
        FaultyStore store = faultyStore();
        store.network().observe(request -> clock.advance(Duration.ofSeconds(1)));
        ShardedCounterOptions brief = ShardedCounterOptions.defaults().withExpireAfterCreate(Duration.ofMillis(1));

        client(store).shardedCounter("n", brief).add(5);

        assertThat(storedCells()).extracting(Cell::value).containsExactlyInAnyOrder(1L, 5L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWriterThatRemembersTheHeadIsRefusedOnceAResetOrDeletionHasBeenAccepted(boolean reset) {
        FaultyStore writers = faultyStore();
        ShardedCounter writer = client(writers).shardedCounter("n");
        writer.increment();
        FaultyStore store = faultyStore();
        gateBefore(store, Request::isRemove);
        gateBefore(writers, Request::isRemove);
        CountersAdmin admin = client(store).admin();

        Future<Void> done = reset ? admin.resetShardedCounter("n") : admin.deleteShardedCounter("n");

        assertThatThrownBy(writer::increment).isInstanceOf(CounterNotWritableException.class);
        assertThat(done).isNotDone();
    }
}
