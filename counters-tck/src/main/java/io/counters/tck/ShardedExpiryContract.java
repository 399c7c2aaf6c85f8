package io.counters.tck;

import static io.counters.CounterKind.SHARDED_COUNTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.CounterDescription;
import io.counters.CounterNotFoundException;
import io.counters.CounterStatus;
import io.counters.Counters;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.spi.Cell;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Sharded counters that expire. */
abstract class ShardedExpiryContract extends Subject {
    private static final ShardedCounterOptions HOURLY =
            ShardedCounterOptions.defaults().withShards(4).withMaxShards(4).withExpireAfterCreate(HOUR);
    private static final List<String> KEYS = numbered("key", 8);

    ShardedExpiryContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void aCounterLastsItsCreatorsLifetimeWhateverIsAddedAndThenIsAbsent() {
        Counters client = client();
        ShardedCounter counter = client.shardedCounter("n", HOURLY);
        Instant end = clock.instant().plus(HOUR);
        counter.add(5);
        clock.advance(HOUR.minusMillis(1));
        addUnderEachKey(client().shardedCounter("n"));

        assertThat(List.of(counter.sum(), counter.cachedSum())).containsOnly(13L);
        assertThat(expiryOf(client)).contains(end);
        assertThat(storedCells())
                .hasSizeGreaterThan(2)
                .extracting(Cell::expiresAt)
                .containsOnly(Optional.of(end));
        clock.advance(Duration.ofMillis(1));

        assertThat(client.admin().list(SHARDED_COUNTER, "")).isEmpty();
        assertThat(List.of(counter.cachedSum(), counter.sum())).containsOnly(0L);
        assertThat(client.sums(List.of("n"))).containsEntry("n", 0L);
        assertThat(client.admin().describe(SHARDED_COUNTER, "n")).isEmpty();
        eventually(() -> assertThat(storedCells()).isEmpty());
    }

    @Test
    void theNextAddStartsFromZeroWithNoneOfTheKeys() {
        Counters client = client();
        ShardedCounter counter = client.shardedCounter("n", HOURLY);
        addUnderEachKey(counter);
        clock.advance(HOUR);

        assertThat(resultsOf(KEYS.stream().map(key -> counter.addAsync(2, key)).toList()))
                .containsOnly(true);

        assertThat(counter.sum()).isEqualTo(16);
        assertThat(expiryOf(client)).contains(clock.instant().plus(HOUR));
    }

    @Test
    void aResetAResizeAndReadOnlyKeepTheExpiry() {
        Counters client = client();
        ShardedCounter counter = client.shardedCounter("n", HOURLY);
        Instant end = clock.instant().plus(HOUR);
        counter.resize(2);
        clock.advance(Duration.ofMinutes(30));
        resultOf(client.admin().resetShardedCounter("n"));
        counter.resize(3);
        counter.add(5);
        client.admin().setReadOnly("n", true);
        assertThat(expiryOf(client)).contains(end);

        clock.set(end);

        assertThat(counter.status()).isEqualTo(CounterStatus.AVAILABLE);
        assertThat(counter.shards()).isEqualTo(4);
        counter.increment();
        assertThat(counter.sum()).isEqualTo(1);
    }

    @Test
    void theAdminFindsAnExpiredCounterAbsentAndAResizeCreatesTheNext() {
        Counters client = client();
        List.of("a", "b", "c", "n")
                .forEach(name -> client.shardedCounter(name, HOURLY).add(5));
        client.admin().setReadOnly("a", true);
        clock.advance(HOUR);

        resultOf(client.admin().resetShardedCounter("a"));
        resultOf(client.admin().deleteShardedCounter("b"));
        assertThatThrownBy(() -> client.admin().setReadOnly("c", true)).isInstanceOf(CounterNotFoundException.class);
        client.shardedCounter("n", HOURLY).resize(2);

        assertThat(client.admin().list(SHARDED_COUNTER, "")).containsExactly("n");
        assertThat(client.shardedCounter("n").shards()).isEqualTo(2);
        assertThat(client.shardedCounter("n").sum()).isZero();
    }

    @Test
    void aSweepTakesTheHeadsAndShardsOfExpiredCountersOnly() {
        Counters client = client();
        addUnderEachKey(client.shardedCounter("used", HOURLY));
        client.shardedCounter("unused", HOURLY).resize(2);
        int expiring = storedCells().size();
        clock.advance(Duration.ofMillis(1));
        client.shardedCounter("younger", HOURLY).add(5);
        clock.advance(HOUR.minusMillis(1));

        assertThat(client.admin().sweep()).isGreaterThanOrEqualTo(expiring);

        assertThat(storedCells()).hasSize(2);
        assertThat(client.shardedCounter("younger").sum()).isEqualTo(5);
    }

    @Test
    void aSlowerClientNeverSumsSomeOfTheShards() {
        ShardedCounter slow = client().shardedCounter("n", HOURLY);
        addUnderEachKey(slow);
        int before = storedCells().size();
        FaultyStore store = faultyStore();
        Gate oneRemoved = gate();
        store.network().after(Request::isRemove, oneRemoved);

        Future<Long> sweep = inBackground(clientAnHourAhead(store).admin()::sweep);
        oneRemoved.awaitArrival();

        assertThat(storedCells()).hasSize(before - 1);
        assertThat(slow.sum()).isZero();
        oneRemoved.open();
        resultOf(sweep);
    }

    @Test
    void aSlowerClientsAddGoesToTheNextCounterOnceAnyoneHasFoundThisOneExpired() {
        ShardedCounter slow = client().shardedCounter("n", HOURLY);
        slow.add(100);
        FaultyStore store = faultyStore();
        gateBefore(store, Request::isRemove);

        assertThat(clientAnHourAhead(store).shardedCounter("n").sum()).isZero();
        slow.add(7);

        assertThat(slow.sum()).isEqualTo(7);
    }

    private void addUnderEachKey(ShardedCounter counter) {
        resultsOf(KEYS.stream().map(key -> counter.addAsync(1, key)).toList());
    }

    private Counters clientAnHourAhead(FaultyStore store) {
        return client(store, builder -> builder.clock(Clock.offset(clock, HOUR)));
    }

    private static Optional<Instant> expiryOf(Counters client) {
        return client.admin().describe(SHARDED_COUNTER, "n").flatMap(CounterDescription::expiresAt);
    }
}
