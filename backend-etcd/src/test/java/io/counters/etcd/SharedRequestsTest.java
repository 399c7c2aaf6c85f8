package io.counters.etcd;

import static io.counters.etcd.Fixtures.ETCD;
import static io.counters.etcd.Fixtures.add;
import static io.counters.etcd.Fixtures.change;
import static io.counters.etcd.Fixtures.largeCell;
import static io.counters.etcd.Fixtures.open;
import static io.counters.etcd.Fixtures.part;
import static io.counters.etcd.Fixtures.raw;
import static io.counters.etcd.Fixtures.rawKeys;
import static io.counters.etcd.Fixtures.requests;
import static io.counters.etcd.Fixtures.soon;
import static io.counters.etcd.Fixtures.unique;
import static io.counters.etcd.Fixtures.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.StoreRejectedException;
import io.counters.servers.EtcdCluster;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SharedRequestsTest {
    private final String stem = unique();
    private final Store store = open(ETCD.get().uri());
    private final Store other = open(ETCD.get().uri());

    @BeforeEach
    void connect() {
        Stream.of(store, other).forEach(each -> each.read(Set.of(stem), soon()));
    }

    @AfterEach
    void closeStores() {
        store.close();
        other.close();
    }

    @Test
    void aFullBatchIsOneRequestAndOneMoreIfItsViewsAreStale() {
        List<Cell> cells = inRequests(1, () -> store.createAll(blanks(store.batchSize()), soon()));

        assertThat(inRequests(1, () -> addToEach(store, cells, 1))).containsOnly(applied(0));
        assertThat(inRequests(1, () -> addToEach(store, cells, 1))).containsOnly(applied(1));
        // With no views, it first reads each cell and its receipt: 200 ranges, which take two requests.
        assertThat(inRequests(3, () -> addToEach(other, cells, 2))).containsOnly(applied(2));
        assertThat(inRequests(2, () -> addToEach(store, cells, 1))).containsOnly(applied(3));
        assertThat(inRequests(2, () -> other.applyAll(each(cells, cell -> marked(cell, 2, "key", 1)), soon())))
                .containsOnly(applied(4));
    }

    @Test
    void theFirstReadOfCellsSparesTheirFirstChangesAnother() {
        List<Cell> cells = answers(store.createAll(blanks(store.batchSize()), soon()));

        assertThat(inRequests(1, () -> other.snapshotAll(lookups(cells), soon())))
                .map(found -> found.orElseThrow().cell())
                .isEqualTo(cells);
        assertThat(inRequests(1, () -> addToEach(other, cells, 2))).containsOnly(applied(0));
    }

    @Test
    void aDamagedCellFailsAloneAndIsLeftAsItIs() {
        List<Cell> cells = answers(store.createAll(blanks(3), soon()));
        ETCD.get().etcdctl("put", part(cells.get(1), "value"), "twelve");

        assertThat(besideDamage(addToEach(store, cells, 1))).containsOnly(applied(0));
        assertThat(besideDamage(addToEach(other, cells, 2))).containsOnly(applied(1));
        assertThat(besideDamage(store.createAll(blanks(3), soon())))
                .map(Cell::value)
                .containsOnly(2L);
        assertThat(besideDamage(store.snapshotAll(lookups(cells), soon())))
                .map(found -> found.orElseThrow().cell().value())
                .containsOnly(2L);
        assertThat(raw(part(cells.get(1), "value"))).isEqualTo("twelve");
    }

    @Test
    void stripedAndHeldCellsAmongOthersGetTheirOwnOutcomes() {
        List<Cell> cells = answers(store.createAll(blanks(4), soon()));
        Cell striped = cells.get(1);
        Cell folded = cells.get(2);
        for (Cell cell : List.of(striped, folded)) {
            ETCD.get().etcdctl("put", part(cell, "gate"), "striped");
            other.apply(add(cell, 2, 10), soon());
        }
        ETCD.get().etcdctl("put", part(cells.get(3), "gate"), "held by 7");
        List<Change> changes =
                List.of(add(cells.get(0), 1, 1), add(striped, 1, 1), add(folded, 1, 1, 0, 10), add(cells.get(3), 1, 1));

        // The stale writes; the striped add with the move of a gate; the fold.
        assertThat(inRequests(3, () -> store.applyAll(changes, soon())))
                .containsExactly(applied(0), applied(10), applied(10), new Outcome.Conflict());

        assertThat(rawKeys(part(striped, "stripe/"))).hasSize(2);
        assertThat(rawKeys(part(folded, "stripe/"))).isEmpty();
        other.apply(add(striped, 2, 10), soon());
        assertThat(answers(other.applyAll(each(changes, Change::asFence), soon())))
                .containsExactly(applied(0), applied(10), applied(10), new Outcome.Voided());
        assertThat(each(cells, cell -> value(store, cell))).containsExactly(1L, 21L, 11L, 0L);
    }

    @Test
    void oldReceiptsArePrunedTogether() {
        List<Cell> cells = answers(store.createAll(blanks(5), soon()));
        List<Change> old = each(cells, cell -> add(cell, 1, 1));
        store.applyAll(old, soon());
        Instant later = Instant.now().plus(Duration.ofHours(1));
        long sequence = later.toEpochMilli() * 1_000;
        List<Change> changes = each(
                old,
                add -> new Change(add.key(), add.epoch(), 2, sequence, later, add.condition(), add.effect(), false));

        assertThat(inRequests(3, () -> other.applyAll(changes, soon()))).containsOnly(applied(1));

        assertThat(rawKeys("/counters/records/" + stem)).hasSize(5).allMatch(key -> key.endsWith("/receipt/2"));
        assertThat(answers(store.applyAll(old, soon()))).containsOnly(new Outcome.Forgotten(sequence));
    }

    @Test
    void wideAndLargeItemsAreSplitBeforeEtcdWouldRefuseThem() {
        List<Cell> cells = answers(store.createAll(blanks(30), soon()));

        // A hundred marks leave room for 23 items in the outer list.
        assertThat(inRequests(2, () -> store.applyAll(each(cells, cell -> marked(cell, 1, "", 100)), soon())))
                .containsOnly(applied(0));
        // Each of these takes up a little under half of a request.
        List<Change> large = each(cells.subList(0, 10), cell -> marked(cell, 1, "#".repeat(290), 100));
        assertThat(inRequests(5, () -> store.applyAll(large, soon()))).containsOnly(applied(1));
    }

    @Test
    void lowLimitsFailOnlyTheItemThatIsOverThemAlone() {
        try (EtcdCluster etcd = EtcdCluster.builder()
                        .flags("--max-txn-ops=10", "--max-request-bytes=4096")
                        .start();
                Store limited = open(etcd.uri())) {
            List<NewCell> blanks = new ArrayList<>(blanks(20));
            blanks.set(1, largeCell());

            List<Cell> cells = besideFailure(limited.createAll(blanks, soon()), "--max-request-bytes");

            assertThat(answers(addToEach(limited, cells, 1))).containsOnly(applied(0));
            assertThat(answers(limited.snapshotAll(lookups(cells), soon())))
                    .map(found -> found.orElseThrow().cell().value())
                    .hasSize(19)
                    .containsOnly(1L);
        }
    }

    private List<NewCell> blanks(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new NewCell(stem + i, 0, Map.of(), Instant.now(), Optional.empty()))
                .toList();
    }

    private static List<Lookup> lookups(List<Cell> cells) {
        return each(cells, cell -> new Lookup(cell.key(), Set.of()));
    }

    private static List<ItemResult<Outcome>> addToEach(Store through, List<Cell> cells, long writer) {
        return through.applyAll(each(cells, cell -> add(cell, writer, 1)), soon());
    }

    private static Change marked(Cell cell, long writer, String name, int count) {
        List<Mark> marks = IntStream.range(0, count)
                .mapToObj(i -> new Mark(name + i, 1, OptionalLong.empty(), Optional.empty()))
                .toList();
        return change(
                cell,
                writer,
                new Condition(0, 100, Map.of(), marks.stream().map(Mark::name).collect(Collectors.toSet())),
                new Effect(false, 1, Map.of(), marks, Optional.empty()));
    }

    private static Outcome applied(long before) {
        return new Outcome.Applied(before);
    }

    private static <T> List<T> inRequests(int expected, Supplier<List<ItemResult<T>>> call) {
        double before = requests();
        List<T> answers = answers(call.get());
        assertThat(requests() - before).as("requests").isEqualTo(expected);
        return answers;
    }

    private static <T> List<T> besideDamage(List<ItemResult<T>> results) {
        return besideFailure(results, "damaged");
    }

    /** Checks that the second item was rejected, and returns the answers to the others. */
    private static <T> List<T> besideFailure(List<ItemResult<T>> results, String message) {
        List<ItemResult<T>> rest = new ArrayList<>(results);
        assertThatThrownBy(rest.remove(1)::get)
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContaining(message);
        return answers(rest);
    }

    private static <T> List<T> answers(List<ItemResult<T>> results) {
        return each(results, ItemResult::get);
    }

    private static <A, B> List<B> each(List<A> items, Function<A, B> function) {
        return items.stream().map(function).toList();
    }
}
