package io.counters.datastore;

import static io.counters.datastore.Steps.NOW;
import static io.counters.datastore.Steps.add;
import static io.counters.datastore.Steps.marks;
import static io.counters.datastore.Steps.soon;
import static io.counters.datastore.Steps.stored;
import static io.counters.datastore.Steps.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.datastore.Datastore;
import com.google.cloud.datastore.Entity;
import com.google.cloud.datastore.Key;
import com.google.cloud.datastore.Query;
import com.google.common.collect.Iterables;
import com.google.datastore.v1.CommitRequest;
import com.google.datastore.v1.LookupRequest;
import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.core.DistributedCounters;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Reclaimed;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Emulator.class)
class DatastoreStoreTest {
    @Parameter
    Emulator emulator;

    private final String kind = Emulator.newKind();
    private final Traffic traffic = new Traffic();
    private Datastore console;
    private Store store;
    private Store other;

    @BeforeEach
    void open() {
        console = emulator.client();
        store = DatastoreStore.using(traffic.client(emulator), kind);
        other = Emulator.open(emulator.server().uri() + "&kind=" + kind);
    }

    @AfterEach
    void close() {
        Stream.of(store, other).filter(Objects::nonNull).forEach(Store::close);
    }

    @Test
    void theLastWriterAddsInOneRequestEvenWithAHundredMarks() {
        Cell cell = stored(store, "c");
        traffic.requests.clear();

        assertThat(store.apply(add(cell, 1, 5), soon())).isEqualTo(new Outcome.Applied(0));
        assertThat(store.apply(add(cell, 1, 100, marks("m", 100)), soon())).isEqualTo(new Outcome.Applied(5));

        assertThat(traffic.requests).hasSize(2);
        assertThat(traffic.sent(CommitRequest.class)).hasSize(2).allMatch(CommitRequest::hasSingleUseTransaction);
    }

    @Test
    void aMarkThatExistsFailsTheWholeCommit() {
        Cell cell = stored(store, "c");
        store.apply(add(cell, 1, 1, marks("m", 3).subList(2, 3)), soon());

        assertThat(store.apply(add(cell, 1, 3, marks("m", 3)), soon())).isInstanceOf(Outcome.Refused.class);

        Snapshot found = other.snapshot("c", Set.of("m0", "m1", "m2"), soon()).orElseThrow();
        assertThat(found.cell().value()).isEqualTo(1);
        assertThat(found.marks()).containsOnlyKeys("m2");
    }

    @Test
    void twoCommitsThatCollideBothCountOnce() {
        Cell cell = stored(other, "c");
        Change loser = add(cell, 1, 1, marks("m", 1));
        beforeTheNextCommit(() -> other.apply(add(cell, 2, 10), soon()));

        assertThat(store.apply(loser, soon())).isEqualTo(new Outcome.Conflict());
        assertThat(store.apply(loser, soon())).isEqualTo(new Outcome.Applied(10));
        assertThat(store.apply(loser, soon())).isEqualTo(new Outcome.Applied(10));
        assertThat(value(other, "c")).isEqualTo(11);
    }

    @Test
    void aRememberedVersionMatchesNoLaterIncarnation() {
        Cell first = stored(store, "c");
        other.remove("c", first.epoch(), soon());
        Cell second = stored(other, "c");

        assertThat(store.apply(add(first, 1, 1), soon())).isEqualTo(new Outcome.Gone());
        assertThat(other.read(Set.of("c"), soon())).containsEntry("c", second);
    }

    @Test
    void aRemovalSparesACellCreatedSinceItsRead() {
        Cell first = stored(store, "c");
        beforeTheNextCommit(() -> {
            other.remove("c", first.epoch(), soon());
            other.apply(add(stored(other, "c"), 2, 7), soon());
        });

        assertThat(store.remove("c", first.epoch(), soon())).isTrue();
        assertThat(value(other, "c")).isEqualTo(7);
    }

    @Test
    void reclaimingSparesAMarkWrittenAnewSinceItsQuery() {
        Cell cell = stored(store, "c");
        store.apply(add(cell, 1, 1, List.of(new Mark("m0", 1, OptionalLong.empty(), Optional.of(NOW)))), soon());
        beforeTheNextCommit(() -> other.apply(add(cell, 2, 1, marks("m", 1)), soon()));

        assertThat(store.reclaim("", NOW, Optional.empty(), soon())).isEqualTo(new Reclaimed(0, Optional.empty()));
        assertThat(other.marks("c", cell.epoch(), Optional.empty(), soon()).items())
                .isEqualTo(marks("m", 1));
    }

    @Test
    void aHandEditIsNotOverwritten() {
        Cell cell = stored(store, "c");
        edit("c", entity -> entity.set("value", 40));

        assertThat(store.apply(add(cell, 1, 2), soon())).isEqualTo(new Outcome.Applied(40));
        assertThat(value(other, "c")).isEqualTo(42);
    }

    @Test
    void anUnreadableRecordIsRejectedAndLeftAlone() {
        Map<String, UnaryOperator<Entity.Builder>> damage = Map.of(
                "has format 2", entity -> entity.set("format", 2),
                "no integer property 'value'", entity -> entity.set("value", "16"),
                "damaged", entity -> entity.set("receipts", "x y"),
                "not written by this library", entity -> entity.clear().set("total", 3));
        damage.forEach((message, change) -> {
            // An error names its entity, so the key must not hold the words that are looked for.
            String key = UUID.randomUUID().toString();
            Cell cell = stored(store, key);
            Entity edited = edit(key, change);
            Stream.<Runnable>of(
                            () -> store.apply(add(cell, 1, 1), soon()),
                            () -> stored(store, key),
                            () -> value(store, key),
                            () -> store.cells(key, Optional.empty(), soon()),
                            () -> store.remove(key, cell.epoch(), soon()))
                    .forEach(call -> assertThatThrownBy(call::run)
                            .isInstanceOf(StoreRejectedException.class)
                            .hasMessageContainingAll(key, message));
            assertThat(console.get(edited.getKey())).isEqualTo(edited);
        });
    }

    @Test
    void requestsStayWithinTheLimitsOfTheService() {
        String key = "__" + "é".repeat(498) + "__";
        Cell cell = stored(store, key);
        for (int i = 0; i < 11; i++) {
            store.apply(add(cell, 1, 1, marks("x".repeat(290) + i + "-", 100)), soon());
        }
        assertThat(store.remove(key, cell.epoch(), soon())).isTrue();

        assertThat(console.run(Query.newKeyQueryBuilder().setKind(kind + "Mark").build()))
                .isExhausted();
        assertThat(traffic.sent(CommitRequest.class)).isNotEmpty().allSatisfy(commit -> {
            assertThat(commit.getMutationsCount()).isLessThanOrEqualTo(500);
            assertThat(commit.getSerializedSize()).isLessThan(10 << 20);
        });
        var huge = new NewCell("huge", 0, Map.of("a", "x".repeat(1 << 20)), NOW, Optional.empty());
        assertThatThrownBy(() -> store.create(huge, soon()))
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContaining("1 MB");
    }

    @Test
    void aLookupNamesAThousandKeysAtMost() {
        Set<String> keys = IntStream.range(0, 1_001).mapToObj(i -> "c" + i).collect(Collectors.toSet());
        stored(other, "c0");
        Entity model = console.get(key("c0"));
        Iterables.partition(keys, 500)
                .forEach(part -> console.put(part.stream()
                        .map(name -> Entity.newBuilder(key(name), model).build())
                        .toArray(Entity[]::new)));

        assertThat(store.read(keys, soon())).containsOnlyKeys(keys);
        assertThat(traffic.sent(LookupRequest.class)).isNotEmpty().allMatch(lookup -> lookup.getKeysCount() <= 1_000);
    }

    @Test
    void aLinkageErrorInTheClientReachesTheCallerAsARejection() {
        var error = new NoSuchMethodError("Preconditions.checkArgument");
        traffic.beforeEach = request -> {
            throw error;
        };

        try (Counters counters = DistributedCounters.builder().store(store).build()) {
            assertThatThrownBy(counters.atomicLong("n")::increment)
                    .isInstanceOf(StoreRejectedException.class)
                    .hasRootCause(error);
        }
    }

    private void beforeTheNextCommit(Runnable rival) {
        traffic.beforeEach = request -> {
            if (request instanceof CommitRequest) {
                traffic.beforeEach = later -> {};
                rival.run();
            }
        };
    }

    private Key key(String cell) {
        return console.newKeyFactory().setKind(kind).newKey("/" + cell);
    }

    private Entity edit(String cell, UnaryOperator<Entity.Builder> change) {
        return console.put(
                change.apply(Entity.newBuilder(console.get(key(cell)))).build());
    }
}
