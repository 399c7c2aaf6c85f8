package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.Cell;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import io.counters.spi.Outcome;
import io.counters.spi.Snapshot;
import io.counters.spi.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Writing, guarding, reading and listing marks. */
abstract class MarkContract extends StoreSubject {
    MarkContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void aSnapshotHasThoseOfTheNamedMarksThatExist() {
        Cell cell = create("a", 0);
        Mark full = new Mark("full", Long.MIN_VALUE, OptionalLong.of(0), Optional.of(in(Duration.ofDays(36_500))));
        store().apply(writer.add(cell, 1, List.of(full, mark("bare"), mark("unasked"))));

        assertThat(other().snapshot(cell.key(), Set.of("full", "bare", "absent")))
                .contains(new Snapshot(cell.withValue(1), Map.of("full", full, "bare", mark("bare"))));
    }

    @Test
    void aResultIsStoredAsTheValueBeforePlusItsOffsetAndWraps() {
        Cell cell = create("a", 0);
        other().apply(writer.assign(cell, Long.MAX_VALUE - 5));

        store().apply(writer.add(cell, 0, List.of(withResult("up", 5), withResult("down", -5), withResult("wrap", 6))));

        assertThat(other().marks(cell))
                .containsExactlyInAnyOrder(
                        withResult("up", Long.MAX_VALUE),
                        withResult("down", Long.MAX_VALUE - 10),
                        withResult("wrap", Long.MIN_VALUE));
    }

    @Test
    void aCellWithMarksIsNeverSaidToHaveNone() {
        Cell one = create("one", 0);
        Cell many = create("many", 0);
        writeMarks(one, marks("m", 1));
        writeMarks(many, marks("m", 600));

        assertThat(other().mayHaveMarks(List.of(create("none", 0), one, many))).endsWith(true, true);
    }

    @Test
    void oneMarkThatExistsRefusesTheWholeChange() {
        Cell cell = create("a", 0);
        store().apply(writer.add(cell, 1, List.of(mark("old"), mark("unasked"))));

        assertThat(other().apply(writer.add(cell, 1, List.of(mark("new"), withResult("old", 9)))))
                .isEqualTo(refused(cell.withValue(1), mark("old")));
        assertThat(store().marks(cell)).containsExactlyInAnyOrder(mark("old"), mark("unasked"));
    }

    @Test
    void aRefusalForAnotherReasonStillShowsTheMarksAndWritesNone() {
        Cell cell = create("a", 0);
        other().apply(writer.add(cell, 1, List.of(mark("old"))));
        Effect effect = new Effect(false, 1, Map.of(), List.of(mark("new")), Optional.empty());

        assertThat(store().apply(writer.change(cell, new Condition(5, 5, Map.of(), Set.of("old", "new")), effect)))
                .isEqualTo(refused(cell.withValue(1), mark("old")));
        assertThat(store().apply(writer.change(cell, new Condition(5, 5, Map.of(), Set.of("new")), effect)))
                .isEqualTo(refused(cell.withValue(1)));
        assertThat(other().marks(cell)).containsExactly(mark("old"));
    }

    @Test
    void aConditionCanGuardAMarkThatItsChangeDoesNotWrite() {
        Cell cell = create("a", 0);
        Condition guard = new Condition(Long.MIN_VALUE, Long.MAX_VALUE, Map.of(), Set.of("m"));

        assertThat(store().apply(writer.change(cell, guard, Effect.NONE))).isEqualTo(applied(0));
        assertThat(other().apply(writer.add(cell, 0, List.of(mark("m"))))).isEqualTo(applied(0));
        assertThat(store().apply(writer.change(cell, guard, Effect.NONE))).isEqualTo(refused(cell, mark("m")));
    }

    @Test
    void aMarkCanBeWrittenAnewFromTheMillisecondOfItsExpiry() {
        Cell cell = create("a", 0);
        Instant expiry = in(HOUR);
        store().apply(writer.add(cell, 1, List.of(expiring("m", expiry))));

        clock.set(expiry.minusMillis(1));
        assertThat(other().apply(writer.add(cell, 1, List.of(mark("m")))))
                .isEqualTo(refused(cell.withValue(1), expiring("m", expiry)));

        clock.set(expiry);
        assertThat(other().apply(writer.add(cell, 1, List.of(mark("m"))))).isEqualTo(applied(1));
        assertThat(store().marks(cell)).containsExactly(mark("m"));
        assertThat(store().apply(writer.add(cell, 1, List.of(mark("m"))))).isInstanceOf(Outcome.Refused.class);
    }

    @Test
    void anExpiredMarkAmongManyIsReplacedAndNotListedTwice() {
        Cell cell = create("a", 0);
        writeMarks(cell, expiringMarks(700, in(HOUR)));
        clock.advance(HOUR);
        List<Mark> anew = marks("m", Store.MAX_MARKS);
        writeMarks(cell, anew);

        List<Mark> listed = other().marks(cell);

        assertThat(namesOf(listed)).doesNotHaveDuplicates();
        assertThat(listed)
                .filteredOn(mark -> !mark.isExpired(clock.instant()))
                .containsExactlyInAnyOrderElementsOf(anew);
        assertThat(other().apply(writer.add(cell, 1, List.of(mark("m0"))))).isInstanceOf(Outcome.Refused.class);
    }

    @Test
    void aHundredOfTheLongestMarksFitOneChangeOnTheLongestKey() {
        Cell cell = create(AwkwardText.ofBytes(1_000 - prefix.length(), "%"), 0);
        List<Mark> marks = IntStream.range(100, 100 + Store.MAX_MARKS)
                .mapToObj(i ->
                        new Mark(AwkwardText.ofBytes(297, "\u20ac") + i, i, OptionalLong.of(i), Optional.of(in(HOUR))))
                .toList();

        assertThat(store().apply(writer.add(cell, 1, marks))).isEqualTo(applied(0));

        assertThat(other().snapshot(cell.key(), namesOf(marks))
                        .orElseThrow()
                        .marks()
                        .values())
                .containsExactlyInAnyOrderElementsOf(marks);
        assertThat(other().apply(writer.add(cell, 1, marks)))
                .isEqualTo(refused(cell.withValue(1), marks.toArray(Mark[]::new)));
    }

    @Test
    void awkwardMarkNamesAreKeptApartAndComeBackExactly() {
        Cell cell = create("a", 0);
        List<Mark> marks =
                AwkwardText.upTo(300).stream().map(StoreSubject::mark).toList();
        for (Mark mark : marks) {
            assertThat(store().apply(writer.add(cell, 1, List.of(mark))))
                    .as(mark.name())
                    .isInstanceOf(Outcome.Applied.class);
        }

        assertThat(other().marks(cell)).containsExactlyInAnyOrderElementsOf(marks);
        assertThat(other().snapshot(cell.key(), namesOf(marks))
                        .orElseThrow()
                        .marks()
                        .values())
                .containsExactlyInAnyOrderElementsOf(marks);
    }

    @Test
    void aKeyAndAMarkNameNeverRunTogether() {
        Cell shorter = create("a", 0);
        List<String> separators = List.of("", "/", "\0", "#", ":");
        List<Mark> own = separators.stream()
                .map(separator -> mark("b" + separator + "c"))
                .toList();
        writeMarks(shorter, own);

        for (String separator : separators) {
            Cell longer = create("a" + separator + "b", 0);
            assertThat(other().apply(writer.add(longer, 1, List.of(mark("c"))))).isEqualTo(applied(0));
            assertThat(other().marks(longer)).containsExactly(mark("c"));
        }
        assertThat(other().marks(shorter)).containsExactlyInAnyOrderElementsOf(own);
        assertThat(other().cells(prefix)).hasSize(separators.size() + 1);
    }

    @Test
    void thousandsOfMarksAreAllHonouredAndListedOnceEachWhileMoreAreWritten() {
        Cell cell = create("a", 0);
        List<Mark> marks = marks("m", 2_300);
        writeMarks(cell, marks);
        AtomicInteger pages = new AtomicInteger();

        List<Mark> listed = other().marks(cell, page -> {
            if (pages.incrementAndGet() <= 3) {
                writeMarks(cell, marks((pages.get() % 2 == 0 ? "a" : "m1-") + pages + "-", 300));
            }
        });

        assertThat(namesOf(listed)).doesNotHaveDuplicates();
        assertThat(marks)
                .filteredOn(Predicate.not(Set.copyOf(listed)::contains))
                .as("marks not listed")
                .isEmpty();
        Mark[] spread = IntStream.range(0, Store.MAX_MARKS)
                .mapToObj(i -> marks.get(i * 23))
                .toArray(Mark[]::new);
        assertThat(other().apply(writer.add(cell, 1, List.of(spread))))
                .isEqualTo(refused(store().reread(cell), spread));
    }

    private static Mark withResult(String name, long result) {
        return new Mark(name, 1, OptionalLong.of(result), Optional.empty());
    }
}
