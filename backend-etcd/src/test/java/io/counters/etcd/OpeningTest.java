package io.counters.etcd;

import static io.counters.etcd.Fixtures.ETCD;
import static io.counters.etcd.Fixtures.add;
import static io.counters.etcd.Fixtures.createCell;
import static io.counters.etcd.Fixtures.eventually;
import static io.counters.etcd.Fixtures.jetcd;
import static io.counters.etcd.Fixtures.open;
import static io.counters.etcd.Fixtures.raw;
import static io.counters.etcd.Fixtures.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.counters.Counters;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.core.DistributedCounters;
import io.counters.spi.Cache;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.Store;
import io.etcd.jetcd.Client;
import io.netty.util.Version;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpeningTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' ETCD://LocalHost/ '                      | etcd://localhost:2379?prefix=/counters/
            etcd://127.0.0.1:2, 127.0.0.1:1,           | etcd://127.0.0.1:1,127.0.0.1:2?prefix=/counters/
            etcd://[::1]?Prefix=/shop                  | etcd://[::1]:2379?prefix=/shop/
            etcd://root:secret@127.0.0.1?tls=YES       | etcd://127.0.0.1:2379?prefix=/counters/
            """)
    void aUriAsPeopleTypeItGivesOneLocationWithNoSecret(String uri, String location) {
        try (Store store = open(uri)) {
            assertThat(store.location()).isEqualTo(location);
            assertThat(store).hasToString(location);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            etcd://                                | needs a host
            etcd://127.0.0.1/shop                  | prefix=
            etcd://127.0.0.1?prefix=               | prefix
            etcd://127.0.0.1?prefix=a%23b          | prefix
            etcd://127.0.0.1?password=secret       | user and password
            etcd://127.0.0.1?tls-key=k.pem         | tls-cert and tls-key
            etcd://127.0.0.1?tls=no&tls-ca=ca.pem  | contradicts
            """)
    void aUriThatMakesNoSenseIsRefusedWithTheCause(String uri, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> open(uri))
                .withMessageContaining(cause)
                .withMessageNotContaining("secret");
    }

    @Test
    void anIpv6AddressConnects() {
        try (Store store = open("etcd://[::ffff:127.0.0.1]:" + ETCD.get().port() + "?prefix=/six")) {
            assertThat(raw("/six/cells/" + createCell(store, 6).key() + "#value"))
                    .isEqualTo("6");
        }
    }

    @Test
    void theApplicationsClientIsUsedWithinItsNamespaceAndLeftOpen() throws Exception {
        try (Client client = jetcd(ETCD.get()).namespace(Keys.bytes("/tenant")).build()) {
            try (Store store = EtcdStore.using(client, "/shop")) {
                Cell cell = createCell(store, 1);
                AtomicInteger signals = new AtomicInteger();
                store.watch(cell.key(), signals::incrementAndGet);
                eventually().until(() -> signals.get() == 1);
                store.apply(add(cell, 1, 1), soon());

                eventually().until(() -> signals.get() == 2);
                assertThat(raw("/tenant/shop/cells/" + cell.key() + "#value")).isEqualTo("2");
            }
            eventually().until(() -> ETCD.get().watchers() == 0);
            assertThat(client.getKVClient().get(Keys.bytes("absent")).get().getCount())
                    .isZero();
        }
    }

    @Test
    void storesShareALocationOnlyIfTheyShareAClientOrAClusterName() {
        try (Client one = jetcd(ETCD.get()).build();
                Client other = jetcd(ETCD.get()).build();
                Store first = EtcdStore.using(one);
                Store second = EtcdStore.using(one);
                Store named = EtcdStore.using(one, "/shop", "prod-eu");
                Store sameName = EtcdStore.using(other, "/shop/", "prod-eu")) {
            assertThat(first.location()).isEqualTo(second.location());
            assertThat(named.location()).isEqualTo(sameName.location()).isEqualTo("etcd:prod-eu?prefix=/shop/");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> EtcdStore.using(one, "/shop/", "root:secret@host"))
                    .withMessageNotContaining("secret");
        }
    }

    @Test
    void theApplicationsClientsOfDifferentDataShareNoCachedSums() {
        Cache cache = new MapCache(new ConcurrentHashMap<>());
        ShardedCounterOptions cached = ShardedCounterOptions.defaults().withCacheMaxAge(Duration.ofHours(1));
        for (int adds : new int[] {3, 0}) {
            try (Client client = jetcd(ETCD.get())
                            .namespace(Keys.bytes("/" + Fixtures.unique()))
                            .build();
                    Store store = EtcdStore.using(client);
                    Counters counters = DistributedCounters.builder()
                            .store(store)
                            .cache(cache)
                            .timeout(Fixtures.LONG)
                            .build()) {
                ShardedCounter views = counters.shardedCounter("views", cached);
                IntStream.range(0, adds).forEach(add -> views.increment());

                assertThat(views.cachedSum()).isEqualTo(adds);
            }
        }
    }

    private record MapCache(Map<String, String> entries) implements Cache {
        @Override
        public Map<String, String> get(Set<String> keys, Deadline deadline) {
            return Map.copyOf(entries);
        }

        @Override
        public void put(String key, String value, Duration life) {
            entries.put(key, value);
        }

        @Override
        public void remove(String key) {
            entries.remove(key);
        }

        @Override
        public void close() {}
    }

    /** The POM manages no Netty version, so an application's build resolves the same ones as this. */
    @Test
    void allOfNettyHasOneVersion() {
        assertThat(Version.identify().values().stream()
                        .map(Version::artifactVersion)
                        .distinct())
                .hasSize(1);
    }
}
