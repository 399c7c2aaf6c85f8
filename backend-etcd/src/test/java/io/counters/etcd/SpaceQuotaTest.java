package io.counters.etcd;

import static io.counters.etcd.Fixtures.LONG;
import static io.counters.etcd.Fixtures.client;
import static io.counters.etcd.Fixtures.eventually;
import static io.counters.etcd.Fixtures.jetcd;
import static io.counters.etcd.Fixtures.put;
import static io.counters.etcd.Fixtures.unique;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.counters.Counters;
import io.counters.CountersException;
import io.counters.DistributedAtomicLong;
import io.counters.LatchOptions;
import io.counters.StoreRejectedException;
import io.counters.core.DistributedCounters;
import io.counters.servers.EtcdCluster;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.KeyValue;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpaceQuotaTest {
    private static final long QUOTA = 4 << 20;

    @Test
    void theManualsWayOutFreesAQuotaThatExpiredKeysFill() {
        try (EtcdCluster etcd = withQuota().start();
                Counters past = inThePast(etcd);
                Counters counters = client(etcd.uri())) {
            DistributedAtomicLong live = counters.atomicLong("live");
            live.add(5, "kept");
            assertThatThrownBy(() -> {
                        for (int round = 0; round < 1_000; round++) {
                            addKeys(past);
                        }
                    })
                    .hasStackTraceContaining("etcd is full");
            // Compacting frees next to nothing, and the store is soon full again.
            etcd.reclaimSpace();
            assertThat(fullness(etcd)).isGreaterThan(0.9);

            etcd.restartWithQuota(2 * QUOTA);
            etcd.etcdctl("alarm", "disarm");
            assertThat(counters.admin().sweep()).isGreaterThan(5_000);
            etcd.reclaimSpace();
            etcd.restartWithQuota(QUOTA);

            assertThat(live.increment()).isEqualTo(6);
            assertThat(live.add(5, "kept")).isEqualTo(5);
            assertThat(fullness(etcd)).isLessThan(0.1);
        }
    }

    @ParameterizedTest(name = "TLS: {0}")
    @ValueSource(booleans = {false, true})
    void aSweepOfKeysAt68PercentStopsShortOfTheQuotaAndGoesOnAfterCompaction(boolean tls) {
        try (EtcdCluster etcd = (tls ? withQuota().tls() : withQuota()).start();
                Counters past = inThePast(etcd);
                Counters counters = client(etcd.uri())) {
            fillTo68Percent(etcd, () -> addKeys(past));

            Throwable stopped = catchThrowable(() -> counters.admin().sweep());

            assertWritable(etcd, counters);
            assertThat(stopped).isInstanceOf(StoreRejectedException.class).hasMessageContaining("compact etcd");
            eventually().until(() -> {
                etcd.compact();
                return catchThrowable(() -> counters.admin().sweep()) == null;
            });
            assertThat(etcd.etcdctl("get", "--prefix", "--keys-only", "/counters/records/"))
                    .doesNotContain("/mark/");
            assertWritable(etcd, counters);
        }
    }

    @Test
    void aSweepOfLatchesAt68PercentStopsShortOfTheQuotaAndOneCanStillBeDeleted() {
        try (EtcdCluster etcd = withQuota().start();
                Counters past = inThePast(etcd);
                Counters counters = client(etcd.uri())) {
            past.createCountDownLatch("model", 1, LatchOptions.defaults().withExpireAfterWrite(Duration.ofHours(1)));
            fillWithCopies(etcd, "model");
            counters.createCountDownLatch("live", 1);
            List<String> passedOver = new CopyOnWriteArrayList<>();
            counters.onBackgroundError(error -> passedOver.add(String.valueOf(error.getMessage())));

            assertThat(counters.admin().sweep()).isPositive();

            assertWritable(etcd, counters);
            eventually().until(() -> passedOver.stream().anyMatch(message -> message.contains("compact etcd")));
            eventually()
                    .ignoreExceptionsInstanceOf(CountersException.class)
                    .untilAsserted(() -> counters.admin().deleteLatch("live"));
            assertThat(etcd.etcdctl("get", "--prefix", "--keys-only", "/counters/cells/"))
                    .doesNotContain("/live#");
        }
    }

    private static EtcdCluster.Builder withQuota() {
        // etcd counts a write toward its size only once the batch is committed.
        return EtcdCluster.builder().flags("--quota-backend-bytes=" + QUOTA, "--backend-batch-interval=10ms");
    }

    private static Counters inThePast(EtcdCluster etcd) {
        return DistributedCounters.builder()
                .uri(etcd.uri())
                .timeout(LONG)
                .clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(-30)))
                .build();
    }

    private static void addKeys(Counters counters) {
        DistributedAtomicLong orders = counters.atomicLong("orders");
        CompletableFuture.allOf(Stream.generate(() -> orders.addAsync(1, unique()))
                        .limit(500)
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    /** Copies the only cell under long names, which is far quicker than creating each. */
    private static void fillWithCopies(EtcdCluster etcd, String model) {
        try (Client client = jetcd(etcd).build()) {
            Range all = Range.under("/counters/cells/");
            List<KeyValue> parts =
                    client.getKVClient().get(all.start(), all.at(0)).join().getKvs();
            fillTo68Percent(
                    etcd,
                    () -> put(
                            client,
                            Stream.generate(() -> unique().repeat(13))
                                    .limit(30)
                                    .flatMap(name -> parts.stream()
                                            .map(part -> Ops.put(
                                                    Keys.bytes(part.getKey()
                                                            .toString(UTF_8)
                                                            .replace(model, name)),
                                                    Values.text(part))))
                                    .toList()));
        }
    }

    private static void fillTo68Percent(EtcdCluster etcd, Runnable step) {
        while (fullness(etcd) < 0.68) {
            step.run();
        }
    }

    private static double fullness(EtcdCluster etcd) {
        return etcd.metric(0, "etcd_mvcc_db_total_size_in_use_in_bytes") / QUOTA;
    }

    private static void assertWritable(EtcdCluster etcd, Counters counters) {
        assertThat(counters.atomicLong(unique()).increment()).isOne();
        assertThat(etcd.etcdctl("alarm", "list")).isBlank();
    }
}
