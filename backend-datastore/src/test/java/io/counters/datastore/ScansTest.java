package io.counters.datastore;

import static io.counters.datastore.Steps.NOW;
import static io.counters.datastore.Steps.add;
import static io.counters.datastore.Steps.soon;
import static io.counters.datastore.Steps.stored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.datastore.Datastore;
import com.google.cloud.datastore.Entity;
import com.google.cloud.datastore.Key;
import com.google.cloud.datastore.Query;
import com.google.common.collect.Streams;
import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Mark;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.Store;
import io.counters.tck.LeftoverScope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Listing, reclaiming and removing among entities that are damaged, or out of scope. */
@ParameterizedClass
@EnumSource(Emulator.class)
class ScansTest {
    @Parameter
    Emulator emulator;

    private final String kind = Emulator.newKind();
    private final List<DamagedRecord> damaged = new ArrayList<>();
    private Datastore console;

    @AutoClose
    private Store store;

    @BeforeEach
    void open() {
        console = emulator.client();
        store = DatastoreStore.using(console, kind);
    }

    @Test
    void aListingNamesEachDamagedEntityAndGivesTheRest() {
        List<Cell> sound = List.of(stored(store, "a"), stored(store, "m"), stored(store, "z"));
        putForeign(key("bad"));
        console.put(Entity.newBuilder(key("newer")).set("format", 2).build());

        assertThat(store.readableCells("", Optional.empty(), damaged::add, soon())
                        .items())
                .isEqualTo(sound);

        assertThat(damaged).map(DamagedRecord::key).containsExactly("bad", "newer");
        assertThat(damaged).allSatisfy(each -> assertThat(each.cause()).hasMessageContaining("/" + each.key()));
    }

    @Test
    void reclaimingNamesWhatIsDamagedLeavesItAloneAndDoesTheRest() {
        withExpiredMark("a");
        withExpiredMark("z");
        Key ofBadCell = markKey("badCell", withExpiredMark("badCell").epoch() + "/key");
        putForeign(key("badCell"));
        Key badMark = markKey("badMark", withExpiredMark("badMark").epoch() + "/task");
        putForeign(badMark);
        Key badName = markKey("badName", "1st/task");
        console.put(Entity.newBuilder(badName).set("format", 1).set("delta", 1).build());

        assertThat(reclaim(ReclaimScope.ALL)).isEqualTo(new Reclaimed(3, Optional.empty()));

        assertThat(damaged).map(DamagedRecord::key).containsExactlyInAnyOrder("badCell", "badMark", "badName");
        assertThat(markKeys()).containsExactly(ofBadCell, badMark, badName);
    }

    @Test
    void noMarkOutOfScopeIsRemovedEvenIfItHasNoCell() {
        withExpiredMark("live");
        withExpiredMark("orphan");
        console.delete(key("orphan"));
        Map<String, Boolean> hadCell = new HashMap<>();

        Reclaimed reclaimed = reclaim((key, cell) -> {
            hadCell.put(key, cell.isPresent());
            return false;
        });

        assertThat(reclaimed.removed()).isZero();
        assertThat(hadCell).isEqualTo(Map.of("live", true, "orphan", false));
        assertThat(markKeys()).hasSize(2);
    }

    @Test
    void leftoversGoOnlyWhenTheScopeSaysSoOfTheirIncarnation() {
        Cell due = withExpiredMark("due");
        withExpiredMark("early");
        console.delete(key("due"), key("early"));

        reclaim(new LeftoverScope(due.key(), due.epoch()));

        assertThat(markKeys()).map(Key::getParent).containsExactly(key("early"));
    }

    @Test
    void aRemovalTakesTheCellAndItsSoundMarksAndLeavesADamagedOne() {
        Cell cell = withExpiredMark("c");
        Key bad = markKey("c", cell.epoch() + "/task");
        putForeign(bad);

        assertThat(store.remove("c", cell.epoch(), soon())).isTrue();

        assertThat(console.get(key("c"))).isNull();
        assertThat(markKeys()).containsExactly(bad);
    }

    @Test
    void aRejectedReadNamesTheEntityOnOneLine() {
        Cell sound = stored(store, "a");
        putForeign(key("line\nbreak"));
        putForeign(markKey("a", sound.epoch() + "/task"));

        assertThatThrownBy(() -> store.read(Set.of("a", "line\nbreak"), soon()))
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContaining(kind + " \"/line\\u000abreak\"");
        assertThatThrownBy(() -> store.snapshot("a", Set.of("task"), soon()))
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContainingAll("\"/a\"", sound.epoch() + "/task");
    }

    private Reclaimed reclaim(ReclaimScope scope) {
        return store.reclaimWithin("", scope, NOW, Optional.empty(), damaged::add, soon());
    }

    private Cell withExpiredMark(String key) {
        Cell cell = stored(store, key);
        store.apply(add(cell, 1, 1, List.of(new Mark("key", 1, OptionalLong.empty(), Optional.of(NOW)))), soon());
        return cell;
    }

    private void putForeign(Key key) {
        console.put(Entity.newBuilder(key).set("colour", "blue").build());
    }

    private List<Key> markKeys() {
        return Streams.stream(console.run(
                        Query.newKeyQueryBuilder().setKind(kind + "Mark").build()))
                .toList();
    }

    private Key key(String cell) {
        return console.newKeyFactory().setKind(kind).newKey("/" + cell);
    }

    private Key markKey(String cell, String name) {
        return Key.newBuilder(key(cell), kind + "Mark", name).build();
    }
}
