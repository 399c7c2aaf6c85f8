package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.counters.CounterOutOfRangeException;
import io.counters.CounterStatus;
import io.counters.Counters;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.spi.Cell;
import io.counters.spi.Outcome;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sums, keys and the number of shards. */
abstract class ShardedCounterContract extends Subject {
    private static final ShardedCounterOptions DEFAULTS = ShardedCounterOptions.defaults();

    ShardedCounterContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void anAbsentCounterSumsToZeroAndReadingDoesNotCreateIt() {
        ShardedCounter counter = client().shardedCounter("n", DEFAULTS.withShards(8));

        assertThat(List.of(counter.sum(), counter.cachedSum())).containsOnly(0L);
        assertThat(counter.shards()).isEqualTo(8);
        assertThat(counter.status()).isEqualTo(CounterStatus.AVAILABLE);
        assertThat(storedCells()).isEmpty();
    }

    @Test
    void addsOfEitherSignFromAnyClientAreSummedOverTheCreatorsShards() {
        ShardedCounter one = client().shardedCounter("n", DEFAULTS.withShards(8));
        ShardedCounter two = client().shardedCounter("n", DEFAULTS.withShards(2));

        one.increment();
        two.add(-10);
        two.decrement();
        resultOf(one.addAsync(4));

        assertThat(List.of(one.sum(), two.sum())).containsOnly(-6L);
        assertThat(two.shards()).isEqualTo(8);
    }

    @Test
    void aQuietCounterTakesTwoRecordsAndOneRequestAnAdd() {
        FaultyStore store = faultyStore();
        ShardedCounter counter = client(store).shardedCounter("n");
        counter.increment();
        long before = store.calls();

        IntStream.range(0, 20).forEach(i -> counter.increment());

        assertThat(store.calls() - before).isBetween(20L, 25L);
        assertThat(counter.shards()).isEqualTo(1);
        assertThat(storedCells()).hasSizeLessThanOrEqualTo(2);
    }

    @Test
    void aSumLiesBetweenWhatWasAcknowledgedAndWhatWasBegunEvenWhileShardsComeAndGo() {
        ShardedCounter counter = client().shardedCounter("n");
        counter.resize(32);
        List<Counters> writers = clients(4);

        try (Load load = Load.onCounter(this, writers, "n")) {
            for (int shards : List.of(32, 2, 40, 1)) {
                // Two writers follow at once, and two carry on with the head that they remember.
                writers.subList(0, 2)
                        .forEach(writer -> writer.shardedCounter("n").resize(shards));
                load.awaitMore(12);
                long least = load.acknowledged();
                assertThat(counter.sum()).isBetween(least, load.begun());
            }
            assertThat(load.stop()).isEqualTo(counter.sum());
        }
    }

    @Test
    void aShardThatWouldOverflowRefusesTheAdd() {
        ShardedCounter counter = client().shardedCounter("n", DEFAULTS.withMaxShards(1));
        counter.add(Long.MAX_VALUE);

        assertThatThrownBy(counter::increment).isInstanceOf(CounterOutOfRangeException.class);
        assertThat(counter.sum()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aTotalBeyondLongIsAnErrorUntilItFitsAgain() {
        Counters client = client();
        ShardedCounter counter = client.shardedCounter("n", DEFAULTS.withShards(16));
        Iterator<String> keys = numbered("key", 100).iterator();
        Consumer<Long> addToSomeShard = delta -> {
            Throwable refusal;
            do {
                String key = keys.next();
                refusal = catchThrowable(() -> counter.add(delta, key));
            } while (refusal instanceof CounterOutOfRangeException);
            assertThat(refusal).isNull();
        };

        Stream.of(Long.MAX_VALUE, Long.MAX_VALUE).forEach(addToSomeShard);
        assertThatThrownBy(counter::sum).isInstanceOf(CounterOutOfRangeException.class);
        assertThatThrownBy(counter::cachedSum).isInstanceOf(CounterOutOfRangeException.class);
        assertThatThrownBy(() -> client.sums(List.of("n"))).isInstanceOf(CounterOutOfRangeException.class);

        addToSomeShard.accept(-Long.MAX_VALUE);
        assertThat(counter.sum()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aKeyIsHonouredAfterALostReplyAndAResize() {
        FaultyStore store = faultyStore();
        store.network().once(Request::isChange, Fault.LOSE_REPLY);
        ShardedCounter counter = client(store).shardedCounter("n", DEFAULTS.withShards(16));
        List<String> keys = numbered("key", 6);
        keys.forEach(key -> assertThat(counter.add(5, key)).isTrue());

        for (int shards : List.of(32, 1)) {
            counter.resize(shards);
            ShardedCounter fresh = client().shardedCounter("n");
            assertThat(resultsOf(
                            keys.stream().map(key -> fresh.addAsync(5, key)).toList()))
                    .containsOnly(false);
        }

        assertThat(counter.sum()).isEqualTo(30);
    }

    @Test
    void aKeyKeepsItsDeltaForItsRetention() {
        ShardedCounter counter = client().shardedCounter("n", DEFAULTS.withKeyRetention(HOUR));
        counter.add(5, "key");

        clock.advance(HOUR.minusMillis(1));
        assertThatIllegalArgumentException().isThrownBy(() -> counter.add(6, "key"));
        clock.advance(Duration.ofMillis(1));
        assertThat(counter.add(6, "key")).isTrue();
        assertThat(counter.sum()).isEqualTo(11);
    }

    @Test
    void aResizeOutsideTheLimitsIsRefusedAndOneAtTheLimitWorks() {
        ShardedCounter counter = client().shardedCounter("n");

        assertThatIllegalArgumentException().isThrownBy(() -> counter.resize(0));
        assertThatIllegalArgumentException().isThrownBy(() -> counter.resize(ShardedCounterOptions.SHARD_LIMIT + 1));
        counter.resize(ShardedCounterOptions.SHARD_LIMIT);
        counter.increment();

        assertThat(client().shardedCounter("n").sum()).isEqualTo(1);
    }

    @Test
    void writersFollowAHandEditOfTheShardCountAndLoseNothing() {
        ShardedCounterOptions fixed = DEFAULTS.withMaxShards(1);
        ShardedCounter counter = client().shardedCounter("n", fixed);
        counter.resize(1);
        Cell head = storedCells().get(0);
        editByHand(head, 200);
        assertThat(counter.shards()).isEqualTo(200);
        Map<Integer, String> shardInUse = new ConcurrentHashMap<>();
        List<Runnable> writers = IntStream.range(0, 4)
                .<Runnable>mapToObj(i -> {
                    FaultyStore store = faultyStore();
                    store.network().observe(request -> {
                        if (request.isChange() && !request.key().equals(head.key())) {
                            shardInUse.put(i, request.key());
                        }
                    });
                    ShardedCounter writer = client(store).shardedCounter("n", fixed);
                    return () -> {
                        writer.increment();
                        LockSupport.parkNanos(50_000_000);
                    };
                })
                .toList();

        try (Load load = new Load(this, writers)) {
            eventually(() -> assertThat(Set.copyOf(shardInUse.values())).hasSizeGreaterThan(1));

            load.awaitMore(8);
            eventually(() -> assertThat(shardInUse).hasSize(writers.size()));

            editByHand(head, 1);
            eventually(() -> assertThat(Set.copyOf(shardInUse.values())).hasSize(1));
            assertThat(load.stop()).isEqualTo(counter.sum());
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -3, Long.MAX_VALUE})
    void aSenselessHandEditLosesNothing(long shards) {
        ShardedCounter counter = client().shardedCounter("n");
        counter.resize(4);
        Cell head = storedCells().get(0);
        counter.add(5);

        editByHand(head, shards);
        counter.increment();
        client().shardedCounter("n").increment();

        assertThat(counter.sum()).isEqualTo(7);
        assertThat(counter.shards()).isBetween(1, ShardedCounterOptions.SHARD_LIMIT);
    }

    @Test
    void contentionGrowsTheShardsUpToTheMaximum() {
        ShardedCounter counter = client().shardedCounter("n");
        List<Runnable> writers = Stream.<Runnable>generate(() -> {
                    FaultyStore store = faultyStore();
                    store.network().observe(request -> LockSupport.parkNanos(request.isChange() ? 10_000_000 : 0));
                    return client(store).shardedCounter("n", DEFAULTS.withMaxShards(3))::increment;
                })
                .limit(6)
                .toList();

        try (Load load = new Load(this, writers)) {
            eventually(() -> assertThat(counter.shards()).isGreaterThanOrEqualTo(3));
            load.awaitMore(30);

            assertThat(load.stop()).isEqualTo(counter.sum());
            assertThat(counter.shards()).isEqualTo(3);
        }
    }

    @Test
    void theSumsOfTwoHundredCountersTakeAHandfulOfRequests() {
        List<String> names = numbered("page", 200);
        Counters writer = client();
        Map<String, Long> expected = new LinkedHashMap<>();
        names.forEach(name -> expected.put(name, expected.size() % 4 == 0 ? expected.size() + 1L : 0));
        resultsOf(expected.entrySet().stream()
                .filter(counter -> counter.getValue() > 0)
                .map(counter -> writer.shardedCounter(counter.getKey(), DEFAULTS.withShards(24))
                        .addAsync(counter.getValue()))
                .toList());
        FaultyStore store = faultyStore();

        assertThat(client(store).sums(names)).containsExactlyEntriesOf(expected);
        assertThat(store.calls()).isLessThanOrEqualTo(6);
    }

    private void editByHand(Cell head, long shards) {
        assertThat(new PatientStore(stores.get(1)).apply(new Writer(clock).assign(head, shards)))
                .isInstanceOf(Outcome.Applied.class);
    }
}
