package io.counters.aerospike;

import static io.counters.aerospike.Steps.NOW;
import static io.counters.aerospike.Steps.fillHead;
import static io.counters.aerospike.Steps.increment;
import static io.counters.aerospike.Steps.task;
import static io.counters.aerospike.Steps.zero;
import static io.counters.aerospike.TestCluster.soon;
import static io.counters.servers.AerospikeCluster.NAMESPACE;
import static io.counters.servers.AerospikeCluster.NAMESPACE_WITHOUT_EXPIRY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Record;
import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.Outcome;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is stored, as Aerospike's own client sees and edits it. */
class AerospikeRecordsTest {
    private final Layout layout = new Layout(NAMESPACE, TestCluster.newSet());
    private AerospikeClient client;
    private Store store;
    private Cell cell;

    @BeforeEach
    void createACell() {
        client = TestCluster.client();
        store = AerospikeStore.using(client, NAMESPACE, layout.set());
        cell = store.create(zero("a"), soon());
    }

    @AfterEach
    void disconnect() {
        if (client != null) {
            client.close();
        }
    }

    @Test
    void aPlainAddIsOneWriteAndNoRead() {
        Record before = client.get(null, layout.head("a"));
        long reads = TestCluster.statistic(TestCluster.get(), 0, "client_read_success");

        assertThat(store.apply(increment(cell), soon())).isEqualTo(new Outcome.Applied(0));

        assertThat(TestCluster.statistic(TestCluster.get(), 0, "client_read_success"))
                .isEqualTo(reads);
        assertThat(client.get(null, layout.head("a")).generation).isEqualTo(before.generation + 1);
    }

    @ParameterizedTest
    @CsvSource({"10, 7, true", "10, 8, false", "2000, 1, false"})
    void anExpiredKeyLeavesItsBucketAtTheEighthSpillOrAfterAPause(long millis, int spills, boolean stays) {
        Mark key = new Mark("key", 1, OptionalLong.empty(), Optional.of(NOW.plusMillis(5)));
        int bucket = Layout.bucketOf(key.name());
        Iterator<Mark> neighbours = IntStream.iterate(0, i -> i + 1)
                .mapToObj(i -> task("n" + i))
                .filter(task -> Layout.bucketOf(task.name()) == bucket)
                .iterator();
        store.apply(increment(cell, key), soon());

        for (int spill = 0; spill <= spills; spill++) {
            fillHead(store, cell, spill + "-");
            store.apply(increment(cell, spill == 0 ? NOW : NOW.plusMillis(millis), List.of(neighbours.next())), soon());
        }

        assertThat(client.get(null, layout.head("a")).getInt(Layout.WATERMARK)).isEqualTo(spills + 1);
        Record stored = client.get(null, layout.bucket("a", cell.epoch(), bucket));
        assertThat(Layout.marks(stored).containsKey("key")).isEqualTo(stays);
    }

    @Test
    void aRecordOfANewerFormatIsRefusedAndKept() {
        client.put(null, layout.head("a"), new Bin("format", 2));

        assertEveryRequestIsRefused("has format 2");
    }

    @Test
    void aForeignRecordIsRefusedAndKept() {
        client.delete(null, layout.head("a"));
        client.put(null, layout.head("a"), new Bin("name", "Ada"));

        assertEveryRequestIsRefused("not written by this library");
    }

    @ParameterizedTest
    @ValueSource(strings = {"format", "epoch", "value", "attributes", "created", "updated", "expires"})
    void aCellWithABinOfTheWrongTypeIsRefusedAndKept(String bin) {
        client.put(null, layout.head("a"), new Bin(bin, "7"));

        assertEveryRequestIsRefused("its bin '" + bin + "' is not");
    }

    @ParameterizedTest
    @ValueSource(strings = {"floor", "receipts", "marks", "watermark"})
    void aCellWhoseBookkeepingIsMissingTakesNoChange(String bin) {
        store.apply(increment(cell), soon());
        client.put(null, layout.head("a"), Bin.asNull(bin));

        assertRefusedAndKept(
                layout.head("a"), "its bin '" + bin + "' is not", () -> store.apply(increment(cell), soon()));
    }

    @Test
    void aBucketOfANewerFormatIsRefusedAndKept() {
        fillHead(store, cell, "t");
        fillHead(store, cell, "u");
        Key bucket = layout.bucket("a", cell.epoch(), Layout.bucketOf("u0"));
        client.put(null, bucket, new Bin("format", 2));

        assertRefusedAndKept(bucket, "has format 2", () -> store.apply(increment(cell, task("spills")), soon()));
        store.remove("a", cell.epoch(), soon());
        assertThat(buckets()).containsOnlyKeys(bucket);
    }

    @Test
    void aDamagedBucketIsRefusedAndKept() {
        fillHead(store, cell, "t");
        fillHead(store, cell, "u");
        Key bucket = layout.bucket("a", cell.epoch(), Layout.bucketOf("t0"));
        client.put(null, bucket, new Bin("marks", "gone"));

        assertRefusedAndKept(bucket, "damaged", () -> store.apply(increment(cell, task("t0")), soon()));
    }

    @Test
    void marksSpillOutOfTheHeadAndGoWithIt() {
        fillHead(store, cell, "t");
        assertThat(buckets()).isEmpty();

        store.apply(increment(cell, task("last")), soon());

        assertThat(head().marks()).containsOnlyKeys("last");
        assertThat(buckets().values().stream()
                        .mapToInt(b -> b.getMap("marks").size())
                        .sum())
                .isEqualTo(300);
        assertThat(store.remove("a", cell.epoch(), soon())).isTrue();
        assertThat(buckets()).isEmpty();
    }

    @Test
    void aClientThatMissedASpillStillFindsTheMark() {
        Store other = AerospikeStore.using(client, NAMESPACE, layout.set());
        fillHead(store, cell, "t");
        store.apply(increment(cell, task("first")), soon());
        fillHead(other, cell, "u");
        other.apply(increment(cell, task("second")), soon());

        assertThat(head().marks()).containsOnlyKeys("second");
        assertThat(store.apply(increment(cell, task("u7")), soon())).isInstanceOf(Outcome.Refused.class);
    }

    @Test
    void aLateSpillDoesNotBringBackAMarkThatWasWrittenAnew() {
        Instant later = NOW.plusSeconds(60);
        store.apply(increment(cell, new Mark("key", 1, OptionalLong.empty(), Optional.of(later))), soon());
        Head seen = head();
        store.apply(increment(cell, later, List.of(task("key"))), soon());
        fillHead(store, cell, "t");
        store.apply(increment(cell, task("last")), soon());

        var requests = new Requests(deadline -> client);
        requests.run(new Buckets(requests, layout).spill(seen, NOW), soon());

        assertThat(store.snapshot("a", Set.of("key", "last"), soon()).map(Snapshot::marks))
                .contains(Map.of("key", task("key"), "last", task("last")));
    }

    @Test
    void aSweepTakesTheBucketsOfACellThatIsGone() {
        fillHead(store, cell, "t");
        store.apply(increment(cell, task("last")), soon());
        client.delete(null, layout.head("a"));
        store.create(zero("a"), soon());
        assertThat(buckets()).isNotEmpty();

        Optional<String> cursor = Optional.empty();
        do {
            cursor = store.reclaim("", NOW, cursor, soon()).next();
        } while (cursor.isPresent());

        assertThat(buckets()).isEmpty();
    }

    @Test
    void noRecordTakesTheDefaultTimeToLive() {
        for (String set : List.of(layout.set(), layout.bucketSet())) {
            String command = "set-config:context=namespace;id=test;set=" + set + ";default-ttl=3600";
            assertThat(TestCluster.get().info(0, command)).isEqualTo("ok");
        }
        Key control = new Key(NAMESPACE, layout.set(), "control");
        client.put(null, control, new Bin("x", 1));
        fillHead(store, cell, "t");
        store.apply(increment(cell, task("last")), soon());

        assertThat(client.get(null, control).getTimeToLive()).isPositive();
        assertThat(client.get(null, layout.head("a")).getTimeToLive()).isEqualTo(-1);
        assertThat(buckets().values()).extracting(Record::getTimeToLive).containsOnly(-1);
    }

    @Test
    void aNamespaceWithoutExpiryTakesExpiringCountersAndKeys() {
        try (Counters counters = TestCluster.counters(TestCluster.get().uriWithoutExpiry() + "?set=" + layout.set())) {
            var options = AtomicLongOptions.defaults().withExpireAfterCreate(Duration.ofHours(1));
            var visits = counters.atomicLong("visits", options);
            for (int i = 1; i <= 600; i++) {
                assertThat(visits.add(1, "key-" + i)).isEqualTo(i);
            }
            assertThat(visits.add(1, "key-1")).isEqualTo(1);
            assertThat(TestCluster.records(client, NAMESPACE_WITHOUT_EXPIRY, layout.bucketSet()))
                    .isNotEmpty();

            counters.admin().deleteAtomicLong("visits");
            assertThat(visits.get()).isZero();
        }
    }

    @Test
    void anOperatorCanEditTheShardCount() {
        try (Counters counters = TestCluster.counters(TestCluster.get().uri() + "?set=" + layout.set())) {
            counters.shardedCounter("views").add(5);
            client.put(null, layout.head("default/sharded/-/views"), new Bin("value", 32));

            assertThat(counters.shardedCounter("views").shards()).isEqualTo(32);
            assertThat(counters.shardedCounter("views").sum()).isEqualTo(5);
        }
    }

    private void assertEveryRequestIsRefused(String reason) {
        Stream.<ThrowingCallable>of(
                        () -> store.create(zero("a"), soon()),
                        () -> store.apply(increment(cell), soon()),
                        () -> store.apply(increment(cell, task("t")), soon()),
                        () -> store.apply(increment(cell).asFence(), soon()),
                        () -> store.read(Set.of("a", "b"), soon()),
                        () -> store.snapshot("a", Set.of("t"), soon()),
                        () -> store.marks("a", cell.epoch(), Optional.empty(), soon()),
                        () -> store.remove("a", cell.epoch(), soon()))
                .forEach(request -> assertRefusedAndKept(layout.head("a"), reason, request));
    }

    private void assertRefusedAndKept(Key key, String reason, ThrowingCallable request) {
        Record before = client.get(null, key);
        assertThatExceptionOfType(StoreRejectedException.class)
                .isThrownBy(request)
                .withMessageContainingAll(reason, "'" + key.userKey + "'", key.setName);
        assertThat(client.get(null, key)).isEqualTo(before);
    }

    private Head head() {
        return Head.decode("a", client.get(null, layout.head("a")));
    }

    private Map<Key, Record> buckets() {
        return TestCluster.records(client, NAMESPACE, layout.bucketSet());
    }
}
