package io.counters.datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.datastore.Datastore;
import com.google.cloud.datastore.DatastoreException;
import com.google.cloud.datastore.Entity;
import com.google.cloud.datastore.Query;
import com.google.cloud.datastore.Transaction;
import com.google.common.collect.Streams;
import com.google.datastore.v1.CommitRequest;
import com.google.datastore.v1.RollbackRequest;
import io.counters.CounterKind;
import io.counters.CounterNotWritableException;
import io.counters.Counters;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.core.DistributedCounters;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Emulator.class)
class JoinedTransactionTest {
    private static final ShardedCounterOptions ONE_SHARD =
            ShardedCounterOptions.defaults().withMaxShards(1);

    @Parameter
    Emulator emulator;

    private final String kind = Emulator.newKind();
    private final Traffic traffic = new Traffic();
    private Datastore datastore;
    private ShardedCounter orders;

    @AutoClose
    private Counters counters;

    @AutoClose
    private DatastoreStore store;

    @BeforeEach
    void open() {
        datastore = traffic.client(emulator);
        store = DatastoreStore.using(datastore, kind);
        counters = DistributedCounters.builder()
                .store(store)
                .timeout(Duration.ofSeconds(60))
                .build();
        orders = counters.shardedCounter("orders", ONE_SHARD);
    }

    @Test
    void anAddToAnExpiredCounterStartsTheNextWhichASlowerClientThenAddsTo() {
        ShardedCounterOptions hourly = ONE_SHARD.withExpireAfterCreate(Duration.ofHours(1));
        ShardedCounter slow = counters.shardedCounter("hourly", hourly);
        slow.add(100);
        Clock ahead = Clock.offset(Clock.systemUTC(), Duration.ofHours(1));

        try (Counters fast =
                DistributedCounters.builder().store(store).clock(ahead).build()) {
            Transaction transaction = datastore.newTransaction();
            fast.shardedCounter("hourly", hourly).addWithin(store.within(transaction), 5);
            transaction.commit();
        }
        slow.add(2);

        assertThat(slow.sum()).isEqualTo(7);
    }

    @Test
    void anAddCommitsWithTheApplicationsEntityAndNotBefore() {
        orders.add(1);
        Transaction transaction = datastore.newTransaction();
        Entity order = transaction.put(order());
        traffic.requests.clear();

        orders.addWithin(store.within(transaction), 5);

        assertThat(traffic.sent(CommitRequest.class)).isEmpty();
        assertThat(traffic.sent(RollbackRequest.class)).isEmpty();
        assertThat(orders.sum()).isEqualTo(1);
        transaction.commit();
        assertThat(orders.sum()).isEqualTo(6);
        assertThat(datastore.get(order.getKey())).isNotNull();
    }

    @Test
    void aKeyIsRefusedAndAddsNothing() {
        Transaction transaction = datastore.newTransaction();

        assertThatThrownBy(() -> orders.addWithin(store.within(transaction), 5, "key"))
                .isInstanceOf(UnsupportedOperationException.class);
        transaction.commit();

        assertThat(orders.sum()).isZero();
    }

    @Test
    void aRollbackLeavesNeitherTheAddNorANewCounter() {
        orders.add(1);
        Transaction transaction = datastore.newTransaction();
        orders.addWithin(store.within(transaction), 5);
        counters.shardedCounter("new").addWithin(store.within(transaction), 5);

        transaction.rollback();

        assertThat(orders.sum()).isEqualTo(1);
        assertThat(counters.admin().list(CounterKind.SHARDED_COUNTER, "")).containsExactly("orders");
    }

    @Test
    void severalAddsToANewCounterAllCountHoweverTheTransactionWasAskedFor() {
        ShardedCounter wide =
                counters.shardedCounter("wide", ShardedCounterOptions.defaults().withShards(16));
        try (DatastoreStore second = DatastoreStore.using(datastore, kind)) {
            datastore.runInTransaction(transaction -> {
                var once = store.within(transaction);
                wide.addWithin(once, 1);
                wide.addWithin(store.within(transaction), 20);
                wide.addWithin(second.within(transaction), 300);
                wide.addWithin(once, -4);
                return null;
            });
        }

        assertThat(wide.sum()).isEqualTo(317);
        assertThat(wide.shards()).isEqualTo(16);
        wide.increment();
        assertThat(wide.sum()).isEqualTo(318);
    }

    @Test
    void aShardKeepsItsKeysAndReceipts() {
        orders.add(1, "request");
        var before = receipts();

        inTransaction(5);

        assertThat(receipts()).isEqualTo(before).anyMatch(text -> text.contains(":"));
        assertThat(orders.add(1, "request")).isFalse();
        assertThat(orders.sum()).isEqualTo(6);
    }

    @Test
    void aPlainAddDuringTheTransactionIsNotLost() throws Exception {
        orders.add(1);
        assertThat(raceWithAPlainAdd()).isEqualTo(orders.sum() - 1);
    }

    @Test
    void aPlainAddThatCreatesTheSameCounterIsNotLost() throws Exception {
        assertThat(raceWithAPlainAdd()).isEqualTo(orders.sum());
    }

    @Test
    void aReadOnlyCounterRefusesAndTheTransactionStaysUsable() {
        orders.add(1);
        counters.admin().setReadOnly("orders", true);
        Transaction transaction = datastore.newTransaction();

        assertThatThrownBy(() -> orders.addWithin(store.within(transaction), 5))
                .isInstanceOf(CounterNotWritableException.class);

        Entity order = transaction.put(order());
        transaction.commit();
        assertThat(datastore.get(order.getKey())).isNotNull();
        counters.admin().setReadOnly("orders", false);
        inTransaction(20);
        assertThat(orders.sum()).isEqualTo(21);
    }

    @Test
    void noTransactionAddsOnceTheCounterIsReadOnly() throws Exception {
        orders.add(1);
        Transaction transaction = datastore.newTransaction();
        orders.addWithin(store.within(transaction), 5);

        CompletableFuture<Long> frozen = rival(() -> {
            counters.admin().setReadOnly("orders", true);
            return orders.sum();
        });
        long added = commits(transaction) ? 5 : 0;

        assertThat(frozen.get(60, TimeUnit.SECONDS)).isEqualTo(1 + added).isEqualTo(orders.sum());
    }

    @Test
    void aResetTakesAnOpenTransactionsAddWithItAndSparesALaterOne() throws Exception {
        orders.add(1);
        Transaction transaction = datastore.newTransaction();
        orders.addWithin(store.within(transaction), 5);

        var reset = rival(() -> counters.admin().resetShardedCounter("orders").join());
        commits(transaction);
        reset.get(60, TimeUnit.SECONDS);

        assertThat(orders.sum()).isZero();
        inTransaction(20);
        assertThat(orders.sum()).isEqualTo(20);
    }

    @Test
    void whatIsNotAnOpenTransactionOnThisDatabaseIsRefused() {
        assertThatThrownBy(() -> store.within(datastore)).hasMessageContaining("not a transaction");
        Transaction transaction = datastore.newTransaction();
        Datastore elsewhere = Emulator.options(emulator.server().address())
                .setProjectId("other")
                .build()
                .getService();
        try (DatastoreStore foreign = DatastoreStore.using(elsewhere)) {
            assertThatThrownBy(() -> foreign.within(transaction)).hasMessageContaining("another project");
        }
        orders.addWithin(store.within(transaction), 1);
        transaction.commit();

        assertThatThrownBy(() -> orders.addWithin(store.within(transaction), 1))
                .isInstanceOf(DatastoreException.class)
                .hasMessageContaining("no longer active");
    }

    /** Returns the total that was acknowledged. */
    private long raceWithAPlainAdd() throws Exception {
        Transaction transaction = datastore.newTransaction();
        orders.addWithin(store.within(transaction), 5);
        CompletableFuture<Void> plain = rival(() -> orders.addAsync(100).join());
        boolean committed = commits(transaction);
        plain.get(60, TimeUnit.SECONDS);
        return committed ? 105 : 100;
    }

    /** Returns when the rival has finished or, where it must wait for the transaction's locks, has sent a write. */
    private <T> CompletableFuture<T> rival(Supplier<T> work) {
        traffic.requests.clear();
        CompletableFuture<T> rival = CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
        Awaitility.await()
                .atMost(Duration.ofSeconds(60))
                .until(() -> rival.isDone()
                        || (emulator == Emulator.PESSIMISTIC
                                && !traffic.sent(CommitRequest.class).isEmpty()));
        return rival;
    }

    private boolean commits(Transaction transaction) {
        try {
            transaction.commit();
            assertThat(emulator).as("only locks let the transaction win").isEqualTo(Emulator.PESSIMISTIC);
            return true;
        } catch (DatastoreException e) {
            assertThat(e.getReason()).isEqualTo("ABORTED");
            return false;
        }
    }

    private void inTransaction(long delta) {
        Transaction transaction = datastore.newTransaction();
        orders.addWithin(store.within(transaction), delta);
        transaction.commit();
    }

    private List<String> receipts() {
        return Streams.stream(datastore.run(
                        Query.newEntityQueryBuilder().setKind(kind).build()))
                .map(entity -> entity.getString("receipts"))
                .toList();
    }

    private Entity order() {
        return Entity.newBuilder(datastore.newKeyFactory().setKind("Order").newKey(kind))
                .build();
    }
}
