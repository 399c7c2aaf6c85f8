package io.counters.redis;

import static io.counters.redis.Fixtures.add;
import static io.counters.redis.Fixtures.briefly;
import static io.counters.redis.Fixtures.createCell;
import static io.counters.redis.Fixtures.createCells;
import static io.counters.redis.Fixtures.eventually;
import static io.counters.redis.Fixtures.soon;
import static io.counters.redis.Fixtures.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.servers.DeadEnd;
import io.counters.servers.FaultyProxy;
import io.counters.servers.RedisCluster;
import io.counters.servers.RedisSentinels;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.providers.ManagedConnectionProvider;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OwnClientTest {
    @ParameterizedTest
    @EnumSource(names = {"RESP2", "RESP3"})
    void aClientOfOneServerServesAndGetsItsConnectionsBackAsTheyWere(RedisProtocol protocol) {
        try (RedisClient client = RedisClient.builder()
                .hostAndPort(at(Fixtures.REDIS.get().port()))
                .clientConfig(DefaultJedisClientConfig.builder()
                        .protocol(protocol)
                        .socketTimeoutMillis(54_321)
                        .build())
                .build()) {
            assertServesAndStaysOpen(client);

            eventually().until(() -> client.getPool().getNumActive() == 0);
            try (Store store = RedisStore.using(client)) {
                createCell(store);
            }
            try (Connection last = client.getPool().getResource()) {
                assertThat(last.getSoTimeout()).isEqualTo(54_321);
            }
        }
    }

    @Test
    void aRefusedConnectionIsToldWithNoClassName() {
        try (DeadEnd closed = DeadEnd.closedPort();
                RedisClient client =
                        RedisClient.builder().hostAndPort(at(closed.port())).build();
                Store store = RedisStore.using(client)) {
            assertThatThrownBy(() -> createCell(store))
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasMessageContaining("connect")
                    .hasMessageNotContaining("Exception");
        }
    }

    @Test
    void aSentinelsClientServes() {
        RedisSentinels servers = Fixtures.SENTINELS.get();
        try (UnifiedJedis client = RedisSentinelClient.builder()
                .masterName(RedisSentinels.NAME)
                .sentinels(Set.of(at(servers.ports().get(2))))
                .build()) {
            assertServesAndStaysOpen(client);
        }
    }

    @Test
    void aClustersClientServesAndIsNotLetResendALostRequest() {
        RedisCluster cluster = Fixtures.CLUSTER.get();
        try (FaultyProxy proxy = FaultyProxy.to(cluster);
                UnifiedJedis client = RedisClusterClient.builder()
                        .nodes(Set.of(at(cluster.port())))
                        .clientConfig(DefaultJedisClientConfig.builder()
                                .hostAndPortMapper(node ->
                                        at(proxy.ports().get(cluster.ports().indexOf(node.getPort()))))
                                .build())
                        .maxAttempts(10)
                        .build();
                Store store = RedisStore.using(client)) {
            assertServesAndStaysOpen(client);
            Cell cell = createCell(store);
            int slot = Layout.slot(Layout.group(cell.key()));
            cluster.moveSlot(slot, (cluster.owner(slot) + 1) % 3);
            store.apply(add(cell), soon());
            Change change = add(cell);

            proxy.dropNextReplyTo(cell.key());
            assertThatThrownBy(() -> store.apply(change, soon())).isInstanceOf(OutcomeUnknownException.class);

            assertThat(store.apply(change.asFence(), soon())).isEqualTo(new Outcome.Applied(1));
        }
    }

    @Test
    void callsEndByTheirDeadlineOnAClientWithNoTimeouts() {
        var one = new ConnectionPoolConfig();
        one.setMaxTotal(1);
        try (FaultyProxy proxy = FaultyProxy.to(Fixtures.REDIS.get());
                RedisClient client = RedisClient.builder()
                        .hostAndPort(at(proxy.port()))
                        .clientConfig(DefaultJedisClientConfig.builder()
                                .timeoutMillis(0)
                                .build())
                        .poolConfig(one)
                        .build();
                Store store = RedisStore.using(client)) {
            Cell cell = createCell(store);
            store.apply(add(cell), soon());

            Connection taken = client.getPool().getResource();
            assertThatThrownBy(() -> store.apply(add(cell), briefly())).isInstanceOf(StoreUnavailableException.class);
            taken.close();
            assertThat(value(store, cell))
                    .as("the write that waited for the pool")
                    .isOne();

            proxy.blackHole();
            // The first waits for a reply, and the second for a new connection.
            for (int call = 0; call < 2; call++) {
                assertThatThrownBy(() -> store.apply(add(cell), briefly()))
                        .isInstanceOfAny(OutcomeUnknownException.class, StoreUnavailableException.class);
            }
            proxy.heal();
            eventually().ignoreExceptions().until(() -> value(store, cell) == 1);
        }
    }

    @Test
    void aClientThatIsClosedOrOfTheWrongKindIsRejected() {
        RedisCluster cluster = Fixtures.CLUSTER.get();
        RedisClient plain = RedisClient.create(at(cluster.port()));
        RedisClusterClient clustered = RedisClusterClient.create(at(cluster.port()));
        try (Store onPlain = RedisStore.using(plain);
                Store onClustered = RedisStore.using(clustered)) {
            assertThatThrownBy(() -> createCells(onPlain, Fixtures.unique(), 100))
                    .isInstanceOf(StoreRejectedException.class)
                    .hasMessageContaining("a Cluster's client");
            assertThat(onPlain.location()).isNotEqualTo(onClustered.location());

            plain.close();
            clustered.close();
            for (Store store : List.of(onPlain, onClustered)) {
                assertThatThrownBy(() -> createCell(store)).isInstanceOf(StoreRejectedException.class);
            }
        }
    }

    @Test
    void aClientWhoseConnectionsMayBeSharedOrLeadAnywhereIsRefused() {
        try (RedisClient client = RedisClient.builder()
                .hostAndPort(at(Fixtures.REDIS.get().port()))
                .connectionProvider(new ManagedConnectionProvider())
                .build()) {
            assertThatThrownBy(() -> RedisStore.using(client))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("one server, a Cluster or Sentinel");
        }
    }

    private static void assertServesAndStaysOpen(UnifiedJedis client) {
        try (Store store = RedisStore.using(client, "own:", "test")) {
            String prefix = Fixtures.unique();
            List<Cell> cells = createCells(store, prefix, 50);
            Cell cell = cells.get(0);
            assertThat(Fixtures.list(store, prefix, DamagedRecord::raise, () -> {}))
                    .containsExactlyInAnyOrderElementsOf(cells);
            assertThat(store.read(Set.of("absent"), soon())).isEmpty();

            AtomicInteger signals = new AtomicInteger();
            assertThat(store.watch(cell.key(), signals::incrementAndGet)).isPresent();
            eventually().until(() -> signals.get() >= 2);
            assertThat(store.apply(add(cell, Fixtures.mark("m")), soon())).isEqualTo(new Outcome.Applied(0));
            eventually().until(() -> signals.get() >= 3);
            assertThat(store.location()).isEqualTo("redis:test?prefix=own:");
        }
        assertThat(client.exists("absent")).isFalse();
    }

    private static HostAndPort at(int port) {
        return new HostAndPort("127.0.0.1", port);
    }
}
