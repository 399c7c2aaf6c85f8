package io.counters.redis;

import static io.counters.redis.Fixtures.LAYOUT;
import static io.counters.redis.Fixtures.add;
import static io.counters.redis.Fixtures.createCell;
import static io.counters.redis.Fixtures.createCells;
import static io.counters.redis.Fixtures.eventually;
import static io.counters.redis.Fixtures.mark;
import static io.counters.redis.Fixtures.soon;
import static io.counters.redis.Fixtures.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.redis.Fixtures.Kind;
import io.counters.servers.DeadEnd;
import io.counters.servers.RedisServer;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.ItemResult;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a server says when it does not run a script. */
class RefusalsTest {
    @ParameterizedTest
    @EnumSource
    void scriptsFlushedAtAnyTimeLoseAndRepeatNothing(Kind kind) {
        RedisServer server = kind.server();
        try (Store store = Fixtures.open(server.uri())) {
            List<Cell> cells = createCells(store, Fixtures.unique(), 200);
            long missedBefore = Fixtures.statistic(server, 0, "errorstat_NOSCRIPT:count=");
            AtomicBoolean done = new AtomicBoolean();
            server.command("SCRIPT", "FLUSH");
            CompletableFuture<Void> flushes = CompletableFuture.runAsync(() -> {
                while (!done.get()) {
                    server.command("SCRIPT", "FLUSH");
                }
            });
            try {
                for (int round = 0; round < 5; round++) {
                    assertThat(store.applyAll(cells.stream().map(Fixtures::add).toList(), soon()))
                            .containsOnly(new ItemResult.Answered<>(new Outcome.Applied(round)));
                }
            } finally {
                done.set(true);
                flushes.join();
            }
            assertThat(Fixtures.statistic(server, 0, "errorstat_NOSCRIPT:count="))
                    .isGreaterThan(missedBefore);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFullServerRejectsWritesWholeAndStillReadsSettlesAndRemoves(Kind kind) {
        RedisServer server = kind.server();
        try (Store store = Fixtures.open(server.uri())) {
            Cell cell = createCell(store);
            Change applied = add(cell);
            store.apply(applied, soon());
            Change rejected = add(cell, mark("m"));

            server.command("CONFIG", "SET", "maxmemory", "1");
            try {
                assertThatThrownBy(() -> store.apply(rejected, soon()))
                        .isInstanceOf(StoreRejectedException.class)
                        .hasMessageContaining("maxmemory");
                assertThatThrownBy(() -> createCell(store)).isInstanceOf(StoreRejectedException.class);

                assertThat(value(store, cell)).isOne();
                assertThat(store.marks(cell.key(), cell.epoch(), Optional.empty(), soon())
                                .items())
                        .isEmpty();
                assertThat(store.apply(applied.asFence(), soon())).isEqualTo(new Outcome.Applied(0));
                assertThat(store.apply(rejected.asFence(), soon())).isEqualTo(new Outcome.Voided());
                store.remove(cell.key(), cell.epoch(), soon());
                assertThat(server.command("EXISTS", LAYOUT.cellKey(cell.key()))).containsExactly("0");
            } finally {
                server.command("CONFIG", "SET", "maxmemory", "0");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDemotedPrimaryIsNeitherReadNorWritten(Kind kind) {
        RedisServer server = kind.server();
        try (Store store = Fixtures.open(server.uri());
                DeadEnd primary = DeadEnd.closedPort()) {
            Cell cell = createCell(store);

            server.command("REPLICAOF", "127.0.0.1", "" + primary.port());
            try {
                assertTurnedAway(store, cell, "READONLY");
            } finally {
                server.command("REPLICAOF", "NO", "ONE");
            }

            assertThat(store.apply(add(cell), soon())).isEqualTo(new Outcome.Applied(0));
        }
    }

    @Test
    void aServerThatIsLoadingIsUnavailableUntilItHasLoaded() {
        try (RedisServer server = RedisServer.builder()
                        .settings("enable-debug-command local", "loading-process-events-interval-bytes 1024")
                        .start();
                Store store = Fixtures.open(server.uri())) {
            Cell cell = createCells(store, "", 2_000).get(0);
            server.command("CONFIG", "SET", "key-load-delay", "20000");

            var reload = CompletableFuture.runAsync(() -> server.command("DEBUG", "RELOAD"));
            eventually().until(() -> Fixtures.statistic(server, 0, "loading:") == 1);
            assertTurnedAway(store, cell, "LOADING");
            server.command("CONFIG", "SET", "key-load-delay", "0");
            reload.join();

            assertThat(store.apply(add(cell), soon())).isEqualTo(new Outcome.Applied(0));
        }
    }

    private static void assertTurnedAway(Store store, Cell cell, String code) {
        assertThatThrownBy(() -> store.apply(add(cell), soon()))
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining(code);
        assertThatThrownBy(() -> store.read(Set.of(cell.key()), soon())).isInstanceOf(StoreUnavailableException.class);
        assertThatThrownBy(() -> store.cells("", Optional.empty(), soon()))
                .isInstanceOf(StoreUnavailableException.class);
    }
}
