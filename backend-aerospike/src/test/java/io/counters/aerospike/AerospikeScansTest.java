package io.counters.aerospike;

import static io.counters.aerospike.Steps.NOW;
import static io.counters.aerospike.Steps.increment;
import static io.counters.aerospike.Steps.zero;
import static io.counters.aerospike.TestCluster.PATIENCE;
import static io.counters.aerospike.TestCluster.soon;
import static io.counters.servers.AerospikeCluster.NAMESPACE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Record;
import com.aerospike.client.ScanCallback;
import com.aerospike.client.Value;
import com.aerospike.client.query.PartitionFilter;
import io.counters.Counters;
import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.core.DistributedCounters;
import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.ScanListener;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import io.counters.tck.LeftoverScope;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Listing and reclaiming among damaged records, and at a replica that holds only part of another site's records. */
class AerospikeScansTest {
    private static final Instant EXPIRY = NOW.plusSeconds(60);

    private final Layout layout = new Layout(NAMESPACE, TestCluster.newSet());
    private final List<DamagedRecord> damaged = new ArrayList<>();
    private AerospikeClient client;
    private Store store;

    @BeforeEach
    void connect() {
        client = TestCluster.client();
        store = AerospikeStore.using(client, NAMESPACE, layout.set());
    }

    @AfterEach
    void disconnect() {
        if (client != null) {
            client.close();
        }
    }

    static Stream<Bin> damagedCells() {
        return Stream.of(new Bin("format", 2), new Bin("value", "7"), Bin.asNull("epoch"));
    }

    static Stream<Bin> damagedBookkeeping() {
        return Stream.of(
                new Bin("format", 2), Bin.asNull("epoch"), new Bin("watermark", "1"), new Bin("marks", "gone"));
    }

    @ParameterizedTest
    @MethodSource("damagedCells")
    void aListingNamesADamagedCellAndGoesOn(Bin damage) {
        List<Cell> sound = IntStream.range(0, 20)
                .mapToObj(i -> store.create(zero("in/" + i), soon()))
                .toList();
        for (String key : List.of("in/bad\n", "out/bad")) {
            store.create(zero(key), soon());
            client.put(null, layout.head(key), damage);
        }

        assertThat(list("in/")).containsExactlyInAnyOrderElementsOf(sound);

        assertThat(damaged).extracting(DamagedRecord::key).containsExactly("in/bad\n");
        assertThatExceptionOfType(StoreRejectedException.class)
                .isThrownBy(() -> all(cursor -> store.cells("in/", cursor, soon())))
                .withMessageContaining("'in/bad\\u000a'");
    }

    @Test
    void aCellThatLostItsKeyIsNamedByItsDigestAndAnApplicationsRecordIsPassedOver() {
        Cell sound = store.create(zero("sound"), soon());
        store.create(zero("a"), soon());
        store.create(zero("b"), soon());
        client.put(null, layout.head("a"), Bin.asNull("key"));
        client.put(null, layout.head("b"), new Bin("key", "sound"));
        client.put(null, layout.head("theirs"), new Bin("name", "Ada"));

        assertThat(list("")).containsExactly(sound);

        assertThat(damaged)
                .extracting(DamagedRecord::key)
                .satisfiesExactlyInAnyOrder(
                        name -> assertThat(name).contains(digest(layout.head("a"))),
                        name -> assertThat(name).contains(digest(layout.head("b"))));
    }

    @ParameterizedTest
    @MethodSource("damagedBookkeeping")
    void reclaimingNamesADamagedHeadAndLeavesItsBucketsAlone(Bin damage) {
        withExpiringMarks("bad");
        client.put(null, layout.head("bad"), damage);
        Map<Key, Record> before = records("bad");
        Cell sound = withExpiringMarks("sound");

        reclaim(ReclaimScope.ALL);

        assertThat(damaged).extracting(DamagedRecord::key).containsExactly("bad");
        assertThat(records("bad")).isEqualTo(before);
        assertThat(marks(sound)).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("damagedBookkeeping")
    void reclaimingNamesADamagedBucketAndKeepsItEvenAsAnOrphan(Bin damage) {
        Key owned = firstBucket(withExpiringMarks("owned"));
        Key orphan = firstBucket(withExpiringMarks("orphan"));
        client.delete(null, layout.head("orphan"));
        client.put(null, owned, damage);
        client.put(null, orphan, damage);
        Map<Key, Record> expected = Map.of(owned, client.get(null, owned), orphan, client.get(null, orphan));

        reclaim(ReclaimScope.ALL);

        assertThat(TestCluster.records(client, NAMESPACE, layout.bucketSet())).isEqualTo(expected);
        assertThat(damaged).extracting(DamagedRecord::key).containsExactlyInAnyOrder("owned", "orphan");
        assertThat(damaged)
                .anySatisfy(found -> assertThat(found.cause()).hasMessageContainingAll(digest(owned), "_marks"));
    }

    @Test
    void aSweepNamesADamagedCounterAndRemovesTheExpiredOnes() {
        for (int i = 0; i < 20; i++) {
            store.create(new NewCell("default/long/-/old" + i, 1, Map.of(), NOW, Optional.of(Instant.EPOCH)), soon());
        }
        store.create(zero("default/long/-/bad"), soon());
        client.put(null, layout.head("default/long/-/bad"), new Bin("value", "7"));
        Queue<CountersException> errors = new ConcurrentLinkedQueue<>();
        try (Counters counters = atSite("default")) {
            counters.onBackgroundError(errors::add);

            assertThat(counters.admin().sweep()).isEqualTo(20);

            await().atMost(PATIENCE).until(() -> !errors.isEmpty());
            assertThat(errors).allSatisfy(e -> assertThat(e).hasMessageContainingAll("default/long/-/bad", "'value'"));
        }
        assertThat(TestCluster.records(client, NAMESPACE, layout.set()))
                .containsOnlyKeys(layout.head("default/long/-/bad"));
    }

    @Test
    void bucketsThatArriveBeforeTheirHeadSurviveASweepAtTheReplica() {
        String key = "default/long/-/orders";
        try (Counters east = atSite("east");
                Counters west = atSite("west")) {
            IntStream.range(0, 600).forEach(i -> east.atomicLong("orders").add(1, "order-" + i));
            Record head = client.get(null, layout.head(key));
            client.delete(null, layout.head(key));

            west.admin().sweep();
            arrive(key, head);

            assertThat(east.atomicLong("orders").add(1, "order-0")).isEqualTo(1);
            assertThat(east.atomicLong("orders").get()).isEqualTo(600);
        }
    }

    @Test
    void theScopeSeesTheCellThatHasTheKeyNowOrNone() {
        withExpiringMarks("absent");
        withExpiringMarks("replaced");
        client.delete(null, layout.head("absent"));
        client.delete(null, layout.head("replaced"));
        Cell successor = store.create(zero("replaced"), soon());
        Map<Key, Record> before = records("absent", "replaced");
        Map<String, Optional<Cell>> asked = new HashMap<>();

        reclaim((key, cell) -> {
            asked.put(key, cell);
            return false;
        });

        assertThat(asked).isEqualTo(Map.of("absent", Optional.empty(), "replaced", Optional.of(successor)));
        assertThat(records("absent", "replaced")).isEqualTo(before);
    }

    @Test
    void leftoversGoOnlyWhenTheScopeSaysSoOfTheirIncarnation() {
        Cell due = withExpiringMarks("due");
        Cell early = withExpiringMarks("early");
        client.delete(null, layout.head("due"));
        client.delete(null, layout.head("early"));

        reclaim(new LeftoverScope(due.key(), due.epoch()));

        assertThat(client.exists(null, firstBucket(due))).isFalse();
        assertThat(client.exists(null, firstBucket(early))).isTrue();
    }

    @Test
    void aStepThatIsRefusedIsRejectedOnlyIfItHasRemovedNothing() {
        withExpiringMarks("owned");
        withExpiringMarks("orphan");
        client.delete(null, layout.head("orphan"));
        String limit = "set-config:context=namespace;id=" + NAMESPACE + ";set=" + layout.bucketSet();
        assertThat(TestCluster.get().info(0, limit + ";stop-writes-size=1")).isEqualTo("ok");
        Runnable wholeSet = () -> store.reclaim("", EXPIRY, Optional.of("buckets:0+4096"), soon());

        assertThatExceptionOfType(OutcomeUnknownException.class).isThrownBy(wholeSet::run);
        assertThatExceptionOfType(StoreRejectedException.class)
                .isThrownBy(wholeSet::run)
                .withMessageContaining("stop-writes");
    }

    @Test
    void aListingSaysHowManyRecordsOfOtherPrefixesItRead() {
        List.of("in", "out1", "out2").forEach(key -> store.create(zero(key), soon()));
        AtomicInteger unreturned = new AtomicInteger();
        ScanListener listener = new ScanListener() {
            @Override
            public void read(int records) {
                unreturned.addAndGet(records);
            }

            @Override
            public void damaged(DamagedRecord record) {
                record.raise();
            }
        };

        List<Cell> listed = all(cursor -> store.readableCells("in", cursor, listener, soon()));

        assertThat(listed).hasSize(1);
        assertThat(unreturned).hasValue(2);
    }

    private Counters atSite(String site) {
        return DistributedCounters.builder()
                .store(store)
                .site(site)
                .timeout(PATIENCE)
                .build();
    }

    /** Leaves 300 marks in buckets and 100 in the head. */
    private Cell withExpiringMarks(String key) {
        Cell cell = store.create(zero(key), soon());
        for (int from = 0; from < 400; from += 100) {
            List<Mark> marks = IntStream.range(from, from + 100)
                    .mapToObj(i -> new Mark("m" + i, 1, OptionalLong.empty(), Optional.of(EXPIRY)))
                    .toList();
            store.apply(increment(cell, NOW, marks), soon());
        }
        assertThat(client.exists(null, firstBucket(cell))).isTrue();
        return cell;
    }

    private Key firstBucket(Cell cell) {
        return layout.bucket(cell.key(), cell.epoch(), Layout.bucketOf("m0"));
    }

    /** Replication ships whole records, each on its own. */
    private void arrive(String key, Record head) {
        Bin[] bins = head.bins.entrySet().stream()
                .map(bin -> new Bin(bin.getKey(), Value.get(bin.getValue())))
                .toArray(Bin[]::new);
        client.put(null, layout.head(key), bins);
    }

    /** A record's equality includes its generation, so that any write shows. */
    private Map<Key, Record> records(String... keys) {
        Map<Key, Record> records = new HashMap<>(TestCluster.records(client, NAMESPACE, layout.set()));
        records.putAll(TestCluster.records(client, NAMESPACE, layout.bucketSet()));
        records.values().removeIf(record -> !List.of(keys).contains(record.getString("key")));
        assertThat(records).isNotEmpty();
        return records;
    }

    @Test
    void aScanThatRunsOutOfTimeLeavesNoReplyForTheNextRequest() {
        List<Cell> cells = IntStream.range(0, 20)
                .mapToObj(number -> store.create(zero("cell-" + number), soon()))
                .toList();
        var requests = new Requests(deadline -> client);
        var seen = new AtomicInteger();

        // On a busy machine the time may run out before the first record.
        await().pollInSameThread().atMost(PATIENCE).until(() -> {
            Deadline deadline = Deadline.after(Duration.ofMillis(300));
            ScanCallback slow = (key, record) -> {
                seen.incrementAndGet();
                await().pollInSameThread().atMost(PATIENCE).until(deadline::hasPassed);
            };
            assertThatExceptionOfType(StoreUnavailableException.class)
                    .isThrownBy(() -> Failures.sorted(() -> {
                        requests.scan(NAMESPACE, layout.set(), PartitionFilter.all(), slow, deadline);
                        return "finished";
                    }));
            return seen.get() > 0;
        });

        for (Cell cell : cells) {
            assertThat(store.snapshot(cell.key(), Set.of(), soon()).map(Snapshot::cell))
                    .contains(cell);
        }
    }

    private List<Cell> list(String prefix) {
        return all(cursor -> store.readableCells(prefix, cursor, damaged::add, soon()));
    }

    private List<Mark> marks(Cell cell) {
        return all(cursor -> store.marks(cell.key(), cell.epoch(), cursor, soon()));
    }

    private void reclaim(ReclaimScope scope) {
        all(cursor -> new Page<>(
                List.of(),
                store.reclaimWithin("", scope, EXPIRY, cursor, damaged::add, soon())
                        .next()));
    }

    private static <T> List<T> all(Function<Optional<String>, Page<T>> pages) {
        List<T> items = new ArrayList<>();
        Optional<String> cursor = Optional.empty();
        do {
            Page<T> page = pages.apply(cursor);
            items.addAll(page.items());
            cursor = page.next();
        } while (cursor.isPresent());
        return items;
    }

    private static String digest(Key key) {
        return HexFormat.of().formatHex(key.digest);
    }
}
