package io.counters.redis;

import static io.counters.redis.Fixtures.LAYOUT;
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
import io.counters.servers.RedisServer;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConnectionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            redis://Cache                              | redis://cache:6379/0?prefix=counters:
            rediss://u:p@cache:6380/2/?prefix=shop:    | redis://cache:6380/2?prefix=shop:
            REDIS://b:7001, [::1]                      | redis://[::1]:6379,b:7001/0?prefix=counters:
            redis://s2,s1/1?Sentinel=main&prefix=      | redis://s1:26379,s2:26379/1?prefix=counters:&sentinel=main
            """)
    void aUriGivesItsLocationWithoutConnecting(String uri, String location) {
        try (Store store = Fixtures.open(uri)) {
            assertThat(store.location()).isEqualTo(location);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            redis:                                  | needs a host
            redis://cache/main                      | ?sentinel=NAME
            redis://s3cret@cache                    | redis://:PASSWORD@HOST
            redis://cache?prefix={a}                | prefix
            rediss://cache?tls=false                | contradicts
            redis://cache?sentinel-password=s3cret  | needs the option sentinel
            """)
    void aWrongUriIsRefusedWithItsCause(String uri, String cause) {
        assertThatThrownBy(() -> Fixtures.open(uri))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void serversOfAnotherKindThanTheUriSaysAreRejected() {
        String redis = Fixtures.REDIS.get().address();
        for (String uri : List.of(
                redis + "?sentinel=main", redis + "/99", redis + "," + redis.replace("127.0.0.1", "localhost"))) {
            try (Store store = Fixtures.open("redis://" + uri)) {
                assertThatThrownBy(() -> createCell(store)).as(uri).isInstanceOf(StoreRejectedException.class);
            }
        }
    }

    @Test
    void aWriteToAServerThatIsDownOrSilentIsUnavailable() {
        try (DeadEnd closed = DeadEnd.closedPort();
                DeadEnd silent = DeadEnd.silentSocket()) {
            for (String uri : List.of(
                    "redis://" + closed.address(),
                    "redis://" + silent.address(),
                    "rediss://" + silent.address(),
                    "redis://" + silent.address() + "?sentinel=main")) {
                try (Store store = Fixtures.open(uri)) {
                    assertThatThrownBy(() -> store.create(Fixtures.newCell("a"), briefly()))
                            .as(uri)
                            .isInstanceOf(StoreUnavailableException.class)
                            .hasMessageNotContaining("Exception");
                }
            }
        }
    }

    @Test
    void aLostReplyIsAnUnknownOutcomeThatAFenceSettles() {
        RedisServer redis = Fixtures.REDIS.get();
        try (FaultyProxy proxy = FaultyProxy.to(redis);
                Store store = Fixtures.open(redis.uri(proxy))) {
            Cell cell = createCell(store);
            store.apply(add(cell), soon());
            Change change = add(cell);

            proxy.dropNextReplyTo(cell.key());
            assertThatThrownBy(() -> store.apply(change, soon())).isInstanceOf(OutcomeUnknownException.class);

            assertThat(store.apply(change.asFence(), soon())).isEqualTo(new Outcome.Applied(1));
            assertThat(value(store, cell)).isEqualTo(2);
        }
    }

    @Test
    void requestsOfAnySizeToAFrozenServerEndAndTheirLateRepliesReachNobody() {
        try (RedisServer redis = RedisServer.start();
                Store small = Fixtures.open(redis.uri());
                Store large = Fixtures.open(redis.uri())) {
            Cell cell = createCell(small);
            Mark[] marks = IntStream.range(0, 100)
                    .mapToObj(i -> Fixtures.mark("%".repeat(290) + i))
                    .toArray(Mark[]::new);
            List<Change> megabytes = createCells(large, "", 80).stream()
                    .map(each -> add(each, marks))
                    .toList();

            redis.freeze();
            assertThatThrownBy(() -> small.apply(add(cell), briefly())).isInstanceOf(OutcomeUnknownException.class);
            var results = large.applyAll(megabytes, Deadline.after(Duration.ofSeconds(3)));
            assertThatThrownBy(results.get(0)::get).isInstanceOf(OutcomeUnknownException.class);
            redis.thaw();

            assertThat(small.read(Set.of("absent"), soon())).isEmpty();
            assertThat(large.read(Set.of("absent"), soon())).isEmpty();
        }
    }

    @Test
    void aReplyThatTricklesInDoesNotOutlastTheDeadline() {
        try (RedisServer tls = RedisServer.builder().tls().start()) {
            for (RedisServer redis : List.of(Fixtures.REDIS.get(), tls)) {
                try (FaultyProxy proxy = FaultyProxy.to(redis);
                        Store store = Fixtures.open(redis.uri(proxy))) {
                    Cell cell = createCell(store);
                    // This loads the script, so that the slow reply is the answer itself.
                    assertThat(value(store, cell)).isZero();

                    proxy.trickle(Duration.ofMillis(50));

                    assertThatThrownBy(() -> store.read(Set.of(cell.key()), briefly()))
                            .isInstanceOf(StoreUnavailableException.class);
                }
            }
        }
    }

    @Test
    void aWatchResumesAfterItsConnectionIsCutAndClosingEndsEverything() {
        RedisServer redis = Fixtures.REDIS.get();
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (FaultyProxy proxy = FaultyProxy.to(redis)) {
            try (Store store = Fixtures.open(redis.uri(proxy))) {
                Cell cell = createCell(store);
                AtomicInteger signals = new AtomicInteger();
                assertThat(store.watch(cell.key(), signals::incrementAndGet)).isPresent();
                eventually().until(() -> signals.get() >= 2);

                proxy.cutConnections();
                eventually().until(() -> signals.get() >= 3);
                redis.command("SPUBLISH", LAYOUT.cellKey(cell.key()), "");
                eventually().until(() -> signals.get() >= 4);
            }

            eventually().until(() -> proxy.openConnections() == 0);
            eventually()
                    .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                            .noneMatch(thread ->
                                    !before.contains(thread) && thread.getName().startsWith("counters-redis")));
        }
    }
}
