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

import io.counters.OutcomeUnknownException;
import io.counters.StoreUnavailableException;
import io.counters.servers.RedisCluster;
import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ClusterTest {
    private final String prefix = Fixtures.unique();

    @Test
    void oneNodeAndTheManualsRightsAreEnoughToReachEveryNode() {
        RedisCluster cluster = Fixtures.CLUSTER.get();
        String login = "";
        for (int node : cluster.primaries()) {
            login = Fixtures.user(cluster, node, "least", "+asking", "+cluster|slots", "+config|get");
            cluster.command(node, "ACL", "LOG", "RESET");
        }
        try (Store store = Fixtures.open("redis://" + login + "127.0.0.1:" + cluster.port())) {
            List<Cell> cells = createCells(store, prefix + "{}", 200);
            int slot = slot(cells.get(0));
            int to = (cluster.owner(slot) + 1) % 3;

            cluster.beginMove(slot, to);
            cluster.moveKeys(slot, to, List.of(LAYOUT.cellKey(cells.get(0).key())));
            assertThat(addToAll(store, cells, soon())).containsOnly(applied(0));
            cluster.finishMove(slot, to);
        }
        assertThat(cluster.primaries()).allSatisfy(node -> {
            assertThat(cluster.command(node, "KEYS", "*" + prefix + "*")).hasSizeGreaterThan(20);
            assertThat(cluster.command(node, "ACL", "LOG")).isEmpty();
        });
    }

    @Test
    void whileACellsKeysAreHalfMovedPlainCallsGoOnAndOthersWriteNothing() {
        RedisCluster cluster = Fixtures.CLUSTER.get();
        try (Store store = Fixtures.open(cluster.uri())) {
            List<Cell> cells = createCells(store, prefix, 100);
            Cell cell = cells.get(0);
            int slot = slot(cell);
            int to = (cluster.owner(slot) + 1) % 3;
            store.applyAll(
                    cells.stream()
                            .map(each -> add(each, mark("m", Optional.of(Fixtures.now()))))
                            .toList(),
                    soon());

            cluster.beginMove(slot, to);
            // Replacing a cell's only mark must not leave its key missing in mid-script.
            assertThat(store.apply(add(cell, mark("m")), soon())).isEqualTo(new Outcome.Applied(1));
            cluster.moveKeys(slot, to, List.of(LAYOUT.cellKey(cell.key())));
            cluster.command(to, "SCRIPT", "FLUSH");

            var results = store.applyAll(List.of(add(cells.get(1)), add(cell), add(cells.get(2))), soon());
            assertThat(results).containsExactly(applied(1), applied(2), applied(1));
            assertThat(store.apply(add(cell).asFence(), soon())).isEqualTo(new Outcome.Voided());
            assertThatThrownBy(() -> store.apply(add(cell, mark("m")), soon()))
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasMessageContaining("TRYAGAIN");
            assertThatThrownBy(() -> store.remove(cell.key(), cell.epoch(), soon()))
                    .isInstanceOf(StoreUnavailableException.class);

            cluster.moveKeys(slot, to, List.of(LAYOUT.marksKey(cell.key())));
            assertThat(store.apply(add(cell, mark("m")), soon())).isInstanceOf(Outcome.Refused.class);
            assertThat(store.apply(add(cell, mark("n")), soon())).isEqualTo(new Outcome.Applied(3));

            cluster.finishMove(slot, to);
            assertThat(store.apply(add(cell, mark("o")), soon())).isEqualTo(new Outcome.Applied(4));
        }
    }

    @Test
    void aListingGivesEachCellOnceWhileSlotsMove() {
        RedisCluster cluster = Fixtures.CLUSTER.get();
        try (Store store = Fixtures.open(cluster.uri())) {
            List<Cell> cells = createCells(store, prefix, 1_000);
            List<Runnable> rest = new ArrayList<>();

            List<Cell> listed = Fixtures.list(store, prefix, DamagedRecord::raise, () -> {
                int slot = Layout.slot(rest.size());
                int to = (cluster.owner(slot) + 1) % 3;
                rest.stream().skip(Math.max(0, rest.size() - 1)).forEach(Runnable::run);
                cluster.beginMove(slot, to);
                List<String> keys = cluster.keysIn(slot, 100_000);
                cluster.moveKeys(slot, to, keys.subList(0, keys.size() / 2));
                rest.add(() -> cluster.finishMove(slot, to));
            });
            rest.get(rest.size() - 1).run();

            assertThat(rest).hasSizeGreaterThan(2);
            assertThat(listed).containsExactlyInAnyOrderElementsOf(cells);
        }
    }

    @Test
    void aWatchFollowsItsSlot() {
        RedisCluster cluster = Fixtures.CLUSTER.get();
        try (Store watcher = Fixtures.open(cluster.uri());
                Store writer = Fixtures.open(cluster.uri())) {
            Cell cell = createCell(writer);
            AtomicInteger signals = new AtomicInteger();
            assertThat(watcher.watch(cell.key(), signals::incrementAndGet)).isPresent();
            eventually().until(() -> signals.get() >= 2);

            cluster.moveSlot(slot(cell), (cluster.owner(slot(cell)) + 1) % 3);
            eventually().until(() -> signals.get() >= 3);
            writer.apply(add(cell), soon());

            eventually().until(() -> signals.get() >= 4);
        }
    }

    @Test
    void aNodeThatIsDownFailsOnlyItsOwnItemsUntilItsReplicaTakesOver() {
        try (RedisCluster cluster = RedisCluster.builder().replicas().start();
                Store store = Fixtures.open(cluster.uri());
                Store neverRedirected = Fixtures.open("redis://127.0.0.1:" + cluster.port())) {
            List<Cell> cells = createCells(store, prefix, 60);
            List<Cell> onFirst = cells.stream()
                    .filter(cell -> cluster.owner(slot(cell)) == 0)
                    .toList();
            List<Cell> others =
                    cells.stream().filter(cell -> !onFirst.contains(cell)).toList();
            assertThat(value(neverRedirected, onFirst.get(0))).isZero();
            Cell unserved = others.get(0);
            int owner = cluster.owner(slot(unserved));

            cluster.command(owner, "CLUSTER", "DELSLOTS", "" + slot(unserved));
            assertThatThrownBy(() -> store.apply(add(unserved), soon()))
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasMessageContaining("CLUSTERDOWN");
            cluster.command(owner, "CLUSTER", "ADDSLOTS", "" + slot(unserved));
            eventually().ignoreExceptions().until(() -> value(store, unserved) == 0);
            eventually().until(() -> cluster.command(3, "DBSIZE").equals(cluster.command(0, "DBSIZE")));

            // The other nodes need a second round, for the script, while the first is silent.
            cluster.freeze(0);
            var results = addToAll(store, cells, Deadline.after(Duration.ofSeconds(2)));
            assertThat(others).map(cell -> results.get(cells.indexOf(cell))).containsOnly(applied(0));
            assertThatThrownBy(results.get(cells.indexOf(onFirst.get(0)))::get)
                    .isInstanceOfAny(OutcomeUnknownException.class, StoreUnavailableException.class);

            cluster.kill(0);
            assertThat(addToAll(store, cells, soon()))
                    .filteredOn(applied(1)::equals)
                    .hasSameSizeAs(others);
            eventually().ignoreExceptions().until(() -> value(store, onFirst.get(0)) == 0);
            assertThat(addToAll(store, onFirst, soon())).containsOnly(applied(0));
            eventually().ignoreExceptions().until(() -> value(neverRedirected, onFirst.get(0)) == 1);

            cluster.failOver(4);
            eventually().untilAsserted(() -> assertThat(cluster.primaries()).containsExactly(2, 3, 4));
            eventually().ignoreExceptions().until(() -> others.stream().allMatch(cell -> value(store, cell) == 2));
        }
    }

    private static int slot(Cell cell) {
        return Layout.slot(Layout.group(cell.key()));
    }

    private static List<ItemResult<Outcome>> addToAll(Store store, List<Cell> cells, Deadline deadline) {
        return store.applyAll(cells.stream().map(Fixtures::add).toList(), deadline);
    }

    private static ItemResult<Outcome> applied(long before) {
        return new ItemResult.Answered<>(new Outcome.Applied(before));
    }
}
