package io.counters.etcd;

import static org.awaitility.Awaitility.await;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.servers.EtcdCluster;
import io.counters.servers.SharedServer;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Deadline;
import io.counters.spi.Effect;
import io.counters.spi.NewCell;
import io.counters.spi.Store;
import io.counters.spi.StoreUri;
import io.counters.support.Batches;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.ClientBuilder;
import io.etcd.jetcd.op.Op;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.core.ConditionFactory;

/** The server that the test classes share, and short ways to speak the SPI. */
final class Fixtures {
    static final SharedServer<EtcdCluster> ETCD = SharedServer.of(EtcdCluster::start);
    static final Duration LONG = Duration.ofSeconds(60);

    private static final AtomicLong SEQUENCES = new AtomicLong(System.currentTimeMillis() * 1_000);

    private Fixtures() {}

    static Store open(String uri) {
        return new EtcdProvider().open(StoreUri.parse(uri));
    }

    static Counters client(String uri) {
        return DistributedCounters.builder()
                .uri(uri)
                .timeout(Duration.ofSeconds(30))
                .build();
    }

    static ClientBuilder jetcd(EtcdCluster etcd) {
        return Client.builder().endpoints("http://" + etcd.address()).waitForReady(false);
    }

    static void put(Client client, List<Op> puts) {
        for (List<Op> batch : Batches.split(puts, EtcdConnection.BATCH)) {
            client.getKVClient().txn().Then(batch.toArray(Op[]::new)).commit().join();
        }
    }

    static List<String> threadsSince(Set<Thread> before) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .filter(name -> !name.matches("faulty-proxy.*|awaitility.*|junit-timeout.*|process reaper.*"))
                .toList();
    }

    static String unique() {
        return UUID.randomUUID().toString();
    }

    static Deadline soon() {
        return Deadline.after(LONG);
    }

    static ConditionFactory eventually() {
        return await().atMost(LONG).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
    }

    static Cell createCell(Store store, long value) {
        return store.create(new NewCell(unique(), value, Map.of(), Instant.now(), Optional.empty()), soon());
    }

    /** A cell of over 4,096 bytes. */
    static NewCell largeCell() {
        return new NewCell(unique(), 0, Map.of("ballast", "x".repeat(5_000)), Instant.now(), Optional.empty());
    }

    static long value(Store store, Cell cell) {
        return store.read(Set.of(cell.key()), soon()).get(cell.key()).value();
    }

    static Change add(Cell cell, long writer, long delta) {
        return add(cell, writer, delta, Long.MIN_VALUE, Long.MAX_VALUE - delta);
    }

    static Change add(Cell cell, long writer, long delta, long low, long high) {
        return change(
                cell,
                writer,
                new Condition(low, high, Map.of(), Set.of()),
                new Effect(false, delta, Map.of(), List.of(), Optional.empty()));
    }

    static Change change(Cell cell, long writer, Condition condition, Effect effect) {
        return new Change(
                cell.key(), cell.epoch(), writer, SEQUENCES.incrementAndGet(), Instant.now(), condition, effect, false);
    }

    static double requests() {
        return ETCD.get().metric(0, "grpc_server_started_total", "grpc_service=\"etcdserverpb.KV\"");
    }

    static String part(Cell cell, String part) {
        return "/counters/cells/" + cell.key() + "#" + part;
    }

    /** Returns the value of a key, as an operator would get it. */
    static String raw(String key) {
        return ETCD.get().etcdctl("get", "--print-value-only", key).strip();
    }

    static List<String> rawKeys(String prefix) {
        return ETCD.get()
                .etcdctl("get", "--prefix", "--keys-only", prefix)
                .lines()
                .filter(line -> !line.isEmpty())
                .toList();
    }
}
