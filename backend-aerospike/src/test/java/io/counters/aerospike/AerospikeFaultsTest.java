package io.counters.aerospike;

import static io.counters.aerospike.Steps.increment;
import static io.counters.aerospike.Steps.zero;
import static io.counters.aerospike.TestCluster.PATIENCE;
import static io.counters.aerospike.TestCluster.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.counters.Counters;
import io.counters.OutcomeUnknownException;
import io.counters.servers.AerospikeCluster;
import io.counters.servers.FaultyProxy;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AerospikeFaultsTest {
    private final String options = "?set=" + TestCluster.newSet();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Counters> opened = new ArrayList<>();
    private final Queue<Long> values = new ConcurrentLinkedQueue<>();

    @AfterEach
    void closeClients() {
        threads.shutdownNow();
        opened.forEach(Counters::close);
    }

    @Test
    void aWriteWhoseReplyIsLostIsSentOnceAndSettledByItsReceipt() {
        try (FaultyProxy proxy = FaultyProxy.to(TestCluster.get());
                Store store = TestCluster.open(TestCluster.get().uri(proxy) + options)) {
            Cell cell = store.create(zero("a"), soon());
            Change change = increment(cell);
            proxy.dropNextReplyTo("receipts");

            assertThatExceptionOfType(OutcomeUnknownException.class).isThrownBy(() -> store.apply(change, soon()));

            assertThat(store.apply(change.asFence(), soon())).isEqualTo(new Outcome.Applied(0));
            assertThat(store.apply(increment(cell), soon())).isEqualTo(new Outcome.Applied(1));
        }
    }

    @Test
    void lostRepliesLeaveTotalsExactAndValuesUnique() {
        try (FaultyProxy proxy = FaultyProxy.to(TestCluster.get())) {
            List<Counters> clients = clients(4, TestCluster.get().uri(proxy));
            clients.get(0).createCountDownLatch("job", 801);
            proxy.dropOneReplyIn(10, 1);

            finish(inThreads(16, thread -> {
                Counters counters = clients.get(thread % 4);
                for (int i = 0; i < 50; i++) {
                    String name = thread + "-" + i;
                    values.add(counters.atomicLong("orders").increment());
                    values.add(counters.atomicLong("orders").add(1, name));
                    counters.shardedCounter("views").increment();
                    assertThat(counters.getCountDownLatch("job").countDown(name))
                            .isTrue();
                }
            }));

            Counters direct = clients(1, TestCluster.get().uri()).get(0);
            assertThat(proxy.droppedReplies()).isGreaterThan(50);
            assertValuesCountUpTo(1_600, direct);
            assertThat(direct.shardedCounter("views").sum()).isEqualTo(800);
            assertThat(direct.getCountDownLatch("job").getCount()).isEqualTo(1);
            assertThat(direct.getCountDownLatch("job").finishedTasks()).hasSize(800);
        }
    }

    @Test
    void twoHundredThreadsOnABusyKeyCountExactlyAndHoldUpNoOtherKey() {
        var builder = AerospikeCluster.builder().nodes(2).namespaceConfig("transaction-pending-limit 1");
        try (AerospikeCluster cluster = builder.start()) {
            List<Counters> clients = clients(25, cluster.uri());
            var enough = new AtomicBoolean();
            var load = inThreads(200, thread -> {
                while (!enough.get()) {
                    values.add(clients.get(thread % 25).atomicLong("orders").increment());
                }
            });

            await().atMost(PATIENCE).until(() -> busyReplies(cluster) > 3_000);
            for (int i = 1; i <= 25; i++) {
                assertThat(clients.get(i - 1).atomicLong("quiet").increment()).isEqualTo(i);
            }
            enough.set(true);
            finish(load);

            assertValuesCountUpTo(values.size(), clients.get(0));
        }
    }

    @Test
    void killingOneOfTwoNodesLosesNothing() {
        try (AerospikeCluster cluster = AerospikeCluster.builder().nodes(2).start()) {
            Counters counters = clients(1, cluster.uri()).get(0);
            var enough = new AtomicBoolean();
            // Enough counters for each node to be the master of some.
            var load = inThreads(16, thread -> {
                long expected = 0;
                while (!enough.get()) {
                    expected++;
                    assertThat(counters.atomicLong("n" + thread).add(1, "key-" + expected))
                            .isEqualTo(expected);
                    values.add(expected);
                }
                assertThat(counters.atomicLong("n" + thread).get()).isEqualTo(expected);
            });
            await().atMost(PATIENCE).until(() -> values.size() > 1_000);

            cluster.kill(1);
            await().atMost(PATIENCE).until(() -> cluster.info(0, "statistics").contains("cluster_size=1;"));
            enough.set(true);

            finish(load);
        }
    }

    private void assertValuesCountUpTo(long total, Counters counters) {
        assertThat(values.stream().mapToLong(Long::longValue).sorted().toArray())
                .isEqualTo(LongStream.rangeClosed(1, total).toArray());
        assertThat(counters.atomicLong("orders").get()).isEqualTo(total);
    }

    private List<Counters> clients(int count, String uri) {
        List<Counters> clients = Stream.generate(() -> TestCluster.counters(uri + options))
                .limit(count)
                .toList();
        opened.addAll(clients);
        return clients;
    }

    private CompletableFuture<Void> inThreads(int count, IntConsumer work) {
        return CompletableFuture.allOf(IntStream.range(0, count)
                .mapToObj(thread -> CompletableFuture.runAsync(() -> work.accept(thread), threads))
                .toArray(CompletableFuture[]::new));
    }

    private static void finish(CompletableFuture<Void> load) {
        assertThat(load).succeedsWithin(PATIENCE.multipliedBy(3));
    }

    private static long busyReplies(AerospikeCluster cluster) {
        return TestCluster.statistic(cluster, 0, "fail_key_busy") + TestCluster.statistic(cluster, 1, "fail_key_busy");
    }
}
