package io.counters.redis;

import static io.counters.redis.Fixtures.createCell;
import static io.counters.redis.Fixtures.eventually;
import static io.counters.redis.Fixtures.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.servers.RedisSentinels;
import io.counters.servers.RedisServer;
import io.counters.spi.Cell;
import io.counters.spi.Store;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SentinelTest {
    @Test
    void aWrongNameOrNoneIsRejected() {
        RedisSentinels servers = Fixtures.SENTINELS.get();
        try (Store misnamed = Fixtures.open(servers.uri() + "x");
                Store unnamed =
                        Fixtures.open("redis://127.0.0.1:" + servers.ports().get(2))) {
            assertThatThrownBy(() -> createCell(misnamed))
                    .isInstanceOf(StoreRejectedException.class)
                    .hasMessageContaining("\"mainx\"");
            assertThatThrownBy(() -> createCell(unnamed))
                    .isInstanceOf(StoreRejectedException.class)
                    .hasMessageContaining("?sentinel=NAME");
        }
    }

    @Test
    void sentinelsHaveALoginOfTheirOwn() {
        RedisSentinels servers = Fixtures.SENTINELS.get();
        // Only the last of the three knows the user, so the client must also pass over the other two.
        servers.command(4, "ACL", "SETUSER", "asker", "on", ">secret", "+sentinel|get-master-addr-by-name");

        try (Store store = Fixtures.open(servers.uri() + "&sentinel-user=asker&sentinel-password=secret");
                Store wrong = Fixtures.open(servers.uri() + "&sentinel-user=asker&sentinel-password=wrong")) {
            assertThat(createCell(store).value()).isZero();
            assertThatThrownBy(() -> createCell(wrong))
                    .isInstanceOf(StoreRejectedException.class)
                    .hasMessageContaining("sentinel-password");
        }
    }

    @Test
    void aSentinelThatStillNamesTheOldPrimaryIsOutvoted() {
        RedisSentinels servers = Fixtures.SENTINELS.get();
        try (RedisServer old = RedisServer.start();
                RedisServer current = RedisServer.start()) {
            for (int sentinel = 2; sentinel <= 4; sentinel++) {
                int port = (sentinel == 2 ? old : current).port();
                servers.command(sentinel, "SENTINEL", "MONITOR", "split", "127.0.0.1", "" + port, "9");
            }
            for (List<Integer> order : List.of(List.of(3, 2, 4), List.of(2, 3, 4))) {
                String uri = order.stream()
                        .map(sentinel -> "127.0.0.1:" + servers.ports().get(sentinel))
                        .collect(Collectors.joining(",", "redis://", "?sentinel=split"));
                try (Store store = Fixtures.open(uri)) {
                    Cell cell = createCell(store);

                    // A lost connection has the Sentinels asked again.
                    current.command("CLIENT", "KILL", "TYPE", "normal");
                    eventually()
                            .ignoreExceptions()
                            .until(() -> store.read(Set.of("any"), soon()).isEmpty());

                    for (int read = 0; read < 100; read++) {
                        assertThat(store.read(Set.of(cell.key()), soon())).containsValue(cell);
                    }
                }
            }
            assertThat(old.command("DBSIZE")).containsExactly("0");
        } finally {
            IntStream.rangeClosed(2, 4).forEach(sentinel -> servers.command(sentinel, "SENTINEL", "REMOVE", "split"));
        }
    }

    @Test
    void aClientLeavesAReplacedPrimaryThatStillAnswersAndRepeatsALostCallOnce() throws Exception {
        try (RedisSentinels servers = RedisSentinels.start();
                Counters counters = Fixtures.client(servers.uri())) {
            var orders = counters.atomicLong("orders");
            var latch = counters.createCountDownLatch("job", 1);
            var opened = latch.awaitAsync();
            orders.add(1, "kept");
            servers.awaitReplication();
            servers.cutReplication();
            orders.add(10, "lost");

            // The old primary cannot be demoted, so only the Sentinels can tell the client.
            servers.command(0, "ACL", "SETUSER", "default", "-slaveof", "-replicaof");
            servers.kill(2);
            servers.failOver();
            eventually().until(() -> orders.get() == 1);

            assertThat(orders.add(1, "kept")).isEqualTo(1);
            assertThat(orders.add(10, "lost")).isEqualTo(11);
            eventually()
                    .until(() -> !servers.command(1, "PUBSUB", "SHARDCHANNELS").isEmpty());
            latch.countDown();
            opened.get(1, TimeUnit.MINUTES);
        }
    }
}
