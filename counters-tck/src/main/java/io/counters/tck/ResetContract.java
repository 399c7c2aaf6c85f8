package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.CounterNotFoundException;
import io.counters.CounterNotWritableException;
import io.counters.CounterStatus;
import io.counters.Counters;
import io.counters.CountersAdmin;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Read-only, reset and deletion of a sharded counter, also by clients that die or meet each other. */
abstract class ResetContract extends Subject {
    private static final ShardedCounterOptions WIDE =
            ShardedCounterOptions.defaults().withShards(16);
    private static final int KEYS = 12;

    ResetContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void onceReadOnlyNoClientsAddSucceedsUntilItIsWritableAgain() {
        ShardedCounter warm = filledCounter();
        CountersAdmin admin = client().admin();

        admin.setReadOnly("n", true);

        assertThat(warm.status()).isEqualTo(CounterStatus.READ_ONLY);
        List<Runnable> writes = List.of(
                warm::increment,
                () -> warm.add(1, "new"),
                () -> warm.resize(2),
                client().shardedCounter("n")::increment,
                () -> resultOf(admin.resetShardedCounter("n")));
        writes.forEach(write -> assertThatThrownBy(write::run).isInstanceOf(CounterNotWritableException.class));
        assertThat(warm.sum()).isEqualTo(KEYS + 1);

        admin.setReadOnly("n", false);
        warm.increment();
        assertThat(warm.add(1, "new")).isTrue();
        assertThat(warm.add(1, "key0")).isFalse();
        assertThat(warm.sum()).isEqualTo(KEYS + 3);
        assertThatThrownBy(() -> admin.setReadOnly("absent", true)).isInstanceOf(CounterNotFoundException.class);
    }

    @Test
    void aWriterThatOpensAShardJustAsTheCounterTurnsReadOnlyIsRefused() {
        client().shardedCounter("n").resize(4);
        FaultyStore store = faultyStore();
        CountersAdmin admin = client().admin();
        store.network().before(Request::isCreate, () -> admin.setReadOnly("n", true));
        ShardedCounter counter = client(store).shardedCounter("n");

        assertThatThrownBy(counter::increment).isInstanceOf(CounterNotWritableException.class);
        assertThat(counter.sum()).isZero();
    }

    @Test
    void aResetKeepsTheShardCountAndForgetsTheTotalAndTheKeys() {
        ShardedCounter warm = filledCounter();

        resultOf(client().admin().resetShardedCounter("n"));

        assertThat(storedCells()).hasSize(1);
        assertThat(warm.status()).isEqualTo(CounterStatus.AVAILABLE);
        assertThat(warm.shards()).isEqualTo(16);
        warm.increment();
        assertThat(warm.add(10, "key0")).isTrue();
        assertThat(client().shardedCounter("n").sum()).isEqualTo(11);
    }

    @Test
    void aDeletionLeavesNoRecordAndTheNextAddStartsOver() {
        ShardedCounter warm = filledCounter();

        resultOf(client().admin().deleteShardedCounter("n"));

        assertThat(storedCells()).isEmpty();
        warm.increment();
        assertThat(warm.add(10, "key0")).isTrue();
        assertThat(client().shardedCounter("n").sum()).isEqualTo(11);
    }

    @ParameterizedTest
    @EnumSource(names = {"RESETTING", "DELETING"})
    void theStatusShowsAtOnceAndAddsAreRefusedWhileTheWorkGoesOn(CounterStatus status) {
        filledCounter();
        FaultyStore store = faultyStore();
        store.network().whenever(Request::isRemove, Fault.FREEZE);
        Counters client = client(store);
        ShardedCounter counter = client.shardedCounter("n");

        Future<Void> done = begin(status, client);

        assertThat(counter.status()).isEqualTo(status);
        assertThat(counter.sum()).isZero();
        assertThatThrownBy(counter::increment).isInstanceOf(CounterNotWritableException.class);
        assertThatThrownBy(() -> client.admin().setReadOnly("n", true)).isInstanceOf(CounterNotWritableException.class);
        assertThat(done).isNotDone();
        store.heal();
        resultOf(done);
        assertThat(counter.status()).isEqualTo(CounterStatus.AVAILABLE);
    }

    @ParameterizedTest
    @EnumSource(names = {"RESETTING", "DELETING"})
    void workAbandonedHalfWayIsFinishedByTheNextClientToLook(CounterStatus status) {
        abandonHalfWay(status);
        ShardedCounter counter = client().shardedCounter("n");

        eventually(() -> assertThat(counter.status()).isEqualTo(CounterStatus.AVAILABLE));

        assertThat(storedCells()).hasSize(status == CounterStatus.DELETING ? 0 : 1);
        assertThat(counter.add(10, "key0")).isTrue();
        assertThat(counter.sum()).isEqualTo(10);
    }

    @ParameterizedTest
    @EnumSource(names = {"RESETTING", "DELETING"})
    void workAbandonedHalfWayIsFinishedByASweep(CounterStatus status) {
        abandonHalfWay(status);

        client().admin().sweep();

        assertThat(storedCells()).hasSize(status == CounterStatus.DELETING ? 0 : 1);
        assertThat(new PatientStore(stores.get(0)).reclaim(namespace + "/", clock.instant()))
                .isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"RESETTING", "DELETING"})
    void twoClientsFinishTheSameWorkWhileAThirdOpensAShardAndNoLaterAddIsLost(CounterStatus status) {
        client().shardedCounter("n", WIDE).add(100, "old");
        FaultyStore thirdStore = faultyStore();
        ShardedCounter third = client(thirdStore).shardedCounter("n");
        third.add(100, "remembers the head");
        FaultyStore slowStore = faultyStore();
        Gate slowIsAtWork = gateBefore(slowStore, Request::isRemove);
        Future<Void> slow = begin(status, client(slowStore));
        slowIsAtWork.awaitArrival();
        ShardedCounter second = client().shardedCounter("n");
        eventually(() -> assertThat(second.status()).isEqualTo(CounterStatus.AVAILABLE));

        third.increment();
        resultsOf(numbered("key", KEYS).stream()
                .map(key -> third.addAsync(1, key))
                .toList());
        second.increment();
        slowIsAtWork.open();
        resultOf(slow);
        third.increment();

        assertThat(second.sum()).isEqualTo(KEYS + 3);
    }

    @Test
    void noAddThatBeginsAfterAResetIsLostToItUnderLoad() {
        Counters client = client();
        client.shardedCounter("n").resize(4);
        try (Load load = Load.onCounter(this, clients(3), "n")) {
            load.awaitMore(10);
            long beforeReset = load.acknowledged();
            resultOf(client.admin().resetShardedCounter("n"));
            long afterReset = load.acknowledged();
            load.awaitMore(20);
            long total = load.stop();

            // Each of the three writers may have had one add under way as the reset ended.
            assertThat(client.shardedCounter("n").sum()).isBetween(total - afterReset - 3, total - beforeReset);
        }
    }

    private ShardedCounter filledCounter() {
        ShardedCounter counter = client().shardedCounter("n", WIDE);
        counter.increment();
        resultsOf(numbered("key", KEYS).stream()
                .map(key -> counter.addAsync(1, key))
                .toList());
        return counter;
    }

    private void abandonHalfWay(CounterStatus status) {
        filledCounter();
        int records = storedCells().size();
        FaultyStore store = faultyStore();
        Gate secondRemoval = gate();
        store.network().before(Request::isRemove, () -> {});
        store.network().after(Request::isRemove, secondRemoval);
        store.network().whenever(Request::isRemove, Fault.OUTAGE);
        Counters doomed = client(store);
        Future<Void> abandoned = begin(status, doomed);
        secondRemoval.awaitArrival();
        store.always(Fault.OUTAGE);
        secondRemoval.open();
        doomed.close();

        assertThatIllegalStateException().isThrownBy(() -> resultOf(abandoned));
        assertThat(storedCells()).hasSizeBetween(2, records - 1);
    }

    private static Future<Void> begin(CounterStatus status, Counters client) {
        return status == CounterStatus.DELETING
                ? client.admin().deleteShardedCounter("n")
                : client.admin().resetShardedCounter("n");
    }
}
