package io.counters.redis;

import static io.counters.redis.Fixtures.LAYOUT;
import static io.counters.redis.Fixtures.add;
import static io.counters.redis.Fixtures.createCell;
import static io.counters.redis.Fixtures.eventually;
import static io.counters.redis.Fixtures.mark;
import static io.counters.redis.Fixtures.soon;
import static io.counters.redis.Fixtures.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.Subscription;
import io.counters.redis.Fixtures.Kind;
import io.counters.servers.RedisServer;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Outcome;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Store;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SecurityTest {
    @ParameterizedTest
    @EnumSource
    void theManualsRightsAreEnoughForEveryRequest(Kind kind) {
        RedisServer server = kind.server();
        String login = Fixtures.user(server, 0, "least", "+select", "+config|get");
        server.command("ACL", "LOG", "RESET");
        server.command("SCRIPT", "FLUSH");
        try (Store store = Fixtures.open("redis://" + login + server.address() + "/3")) {
            Cell cell = createCell(store);
            String key = LAYOUT.cellKey(cell.key());
            Subscription watch = store.watch(cell.key(), () -> {}).orElseThrow();
            eventually()
                    .until(() -> server.command("PUBSUB", "SHARDNUMSUB", key).contains("1"));
            var old = add(cell);
            store.apply(
                    new Change(old.key(), old.epoch(), 2, 1, old.time(), old.condition(), old.effect(), false), soon());
            for (int i = 0; i < 2; i++) {
                store.apply(add(cell, mark("m", Optional.of(Fixtures.now().minusSeconds(9 - i)))), soon());
            }
            watch.close();
            eventually()
                    .until(() -> server.command("PUBSUB", "SHARDNUMSUB", key).contains("0"));

            assertThat(Fixtures.reclaim(store, "", ReclaimScope.ALL, DamagedRecord::raise))
                    .containsExactly(1L);
            assertThat(store.cells("", Optional.empty(), soon()).items())
                    .map(Cell::value)
                    .containsExactly(3L);
            assertThat(server.command("EXISTS", key))
                    .as("the key in database 0")
                    .containsExactly("0");
            store.remove(cell.key(), cell.epoch(), soon());
            assertThat(store.apply(add(cell), soon())).isEqualTo(new Outcome.Gone());
        }
        assertThat(server.command("ACL", "LOG")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aMissingRightStopsAScriptBeforeItsFirstWrite(Kind kind) {
        RedisServer server = kind.server();
        try (Store store = Fixtures.open("redis://" + Fixtures.user(server, 0, "narrow") + server.address())) {
            Cell cell = createCell(store);
            for (String right : new String[] {"zadd", "hset", "evalsha"}) {
                Fixtures.user(server, 0, "narrow", "-" + right);
                long writes = Fixtures.statistic(server, 0, "rdb_changes_since_last_save:");

                assertThatThrownBy(() -> store.apply(add(cell, mark("m")), soon()))
                        .isInstanceOf(StoreRejectedException.class)
                        .hasMessageContaining("rights");
                assertThatThrownBy(() -> createCell(store)).isInstanceOf(StoreRejectedException.class);

                assertThat(Fixtures.statistic(server, 0, "rdb_changes_since_last_save:"))
                        .isEqualTo(writes);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aUserWithNoChannelsCountsExactlyAndItsWaitersPoll(Kind kind) throws Exception {
        RedisServer server = kind.server();
        String uri = "redis://" + Fixtures.user(server, 0, "mute", "resetchannels") + server.address();
        try (Store store = Fixtures.open(uri);
                Counters counters = Fixtures.client(uri)) {
            Cell cell = createCell(store);
            assertThat(store.apply(add(cell, mark("m")), soon())).isEqualTo(new Outcome.Applied(0));
            assertThat(value(store, cell)).isOne();
            eventually().until(() -> store.watch(cell.key(), () -> {}).isEmpty());

            var latch = counters.createCountDownLatch("job", 1);
            var opened = latch.awaitAsync();
            latch.countDown();
            opened.get(1, TimeUnit.MINUTES);
        }
    }

    @Test
    void aPasswordIsNeededAndNeverShown() {
        try (RedisServer server =
                        RedisServer.builder().settings("requirepass s3cret/").start();
                RedisServer noLogin = RedisServer.builder()
                        .settings("rename-command AUTH \"\"")
                        .start()) {
            try (Counters counters = Fixtures.client("redis://:s3cret%2F@" + server.address())) {
                assertThat(counters.atomicLong("n").increment()).isOne();
            }
            assertRejected(server.uri(), "user and password");
            assertRejected("redis://:s3cret@" + server.address(), "user and password");
            assertRejected("redis://:s3cret@" + Fixtures.REDIS.get().address(), "user and password");
            assertRejected("redis://:s3cret@" + noLogin.address(), "unknown command");
        }
    }

    @Test
    void tlsVerifiesTheAuthorityAndTheHostName() throws Exception {
        try (RedisServer server = RedisServer.builder().tls().start()) {
            try (Counters counters = Fixtures.client(server.uri())) {
                var latch = counters.createCountDownLatch("job", 1);
                var opened = latch.awaitAsync();
                eventually()
                        .until(() -> !server.command("PUBSUB", "SHARDCHANNELS").isEmpty());
                latch.countDown();
                opened.get(1, TimeUnit.MINUTES);
            }
            assertRejected(server.uri().replace("//127.0.0.1", "//localhost"), "localhost");
            assertRejected("rediss://" + server.address(), "tls-ca");
            assertRejected("rediss://" + server.address() + "?tls-ca=missing.pem", "tls-ca");
        }
    }

    private static void assertRejected(String uri, String cause) {
        try (Store store = Fixtures.open(uri)) {
            assertThatThrownBy(() -> createCell(store))
                    .isInstanceOf(StoreRejectedException.class)
                    .hasMessageContaining(cause)
                    .satisfies(failure -> {
                        var trace = new StringWriter();
                        failure.printStackTrace(new PrintWriter(trace));
                        assertThat(trace + store.location()).doesNotContain("s3cret");
                    });
        }
    }
}
