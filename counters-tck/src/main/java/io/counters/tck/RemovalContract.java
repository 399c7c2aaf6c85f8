package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Mark;
import io.counters.spi.Outcome;
import io.counters.spi.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Removing cells, and reclaiming what has expired. */
abstract class RemovalContract extends StoreSubject {
    RemovalContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void removalLeavesNothingBehind() {
        Cell cell = create("a", 0);
        writeMarks(cell, marks("m", 700));

        other().remove(cell.key(), cell.epoch());

        assertThat(store().find(cell.key())).isEmpty();
        assertThat(store().snapshot(cell.key(), Set.of("m0"))).isEmpty();
        assertThat(store().cells(prefix)).isEmpty();
        assertThat(store().marks(cell)).isEmpty();
        assertThat(store().apply(writer.add(cell, 1))).isEqualTo(new Outcome.Gone());
        assertThat(store().reclaim(prefix, clock.instant()))
                .as("leftover records")
                .isZero();
    }

    @Test
    void removingAnotherEpochOrAnAbsentCellChangesNothing() {
        Cell cell = create("a", 0);
        writeMarks(cell, marks("m", 1));

        other().remove(cell.key(), cell.epoch() ^ 1);
        other().remove(prefix + "b", cell.epoch());

        assertThat(store().cells(prefix)).containsExactly(cell.withValue(1));
        assertThat(store().marks(cell)).containsExactly(mark("m0"));
    }

    @Test
    void removalSparesCellsWhoseKeysStartTheSame() {
        Cell cell = create("a", 0);
        List<Cell> neighbours =
                Stream.of("", "ab", "a/", "a\0").map(name -> create(name, 0)).toList();
        neighbours.forEach(neighbour -> writeMarks(neighbour, marks("m", 1)));

        other().remove(cell.key(), cell.epoch());

        assertThat(neighbours)
                .allSatisfy(neighbour -> assertThat(store().snapshot(neighbour.key(), Set.of("m0")))
                        .contains(new Snapshot(neighbour.withValue(1), Map.of("m0", mark("m0")))));
    }

    @Test
    void aCellCreatedRightAfterARemovalInheritsNothingAndIsSafeFromTheOldEpoch() {
        Cell old = create("a", 0);
        for (int round = 0; round < 6; round++) {
            Change last = writer.add(old, 1, List.of(mark("m")));
            assertThat(store().apply(last)).isEqualTo(applied(0));
            store(round).remove(old.key(), old.epoch());
            Cell next = store(round).create(newCell("a", 0));

            assertThat(store().apply(last)).isEqualTo(new Outcome.Gone());
            assertThat(store().apply(writer.add(old, 1))).isEqualTo(new Outcome.Gone());
            store().remove(old.key(), old.epoch());
            assertThat(other().snapshot(next.key(), Set.of("m"))).contains(new Snapshot(next, Map.of()));
            old = next;
        }
    }

    @Test
    void aRememberedCellDoesNotOverwriteItsSuccessorThatHasTakenAsManyWrites() {
        Cell old = create("a", 0);
        store().apply(writer.add(old, 1));
        other().remove(old.key(), old.epoch());
        Cell next = other().create(newCell("a", 0));
        other().apply(writer.add(next, 1));

        assertThat(store().apply(writer.add(old, 10))).isEqualTo(new Outcome.Gone());
        assertThat(store().apply(writer.add(next, 100))).isEqualTo(applied(1));
        assertThat(other().reread(next)).isEqualTo(next.withValue(101));
    }

    @Test
    void writersRacingARemovalDoNotBringTheCellBack() {
        Cell cell = create("a", 0);
        AtomicInteger names = new AtomicInteger();
        List<Future<Outcome>> writers = IntStream.range(0, 3)
                .mapToObj(i -> inBackground(() -> {
                    Writer own = new Writer(clock);
                    Outcome outcome;
                    do {
                        outcome = store(i).apply(own.add(cell, 1, List.of(mark("m" + names.incrementAndGet()))));
                    } while (outcome instanceof Outcome.Applied && names.get() < 500);
                    return outcome;
                }))
                .toList();
        eventually(() -> assertThat(names).hasValueGreaterThan(6));

        other().remove(cell.key(), cell.epoch());

        assertThat(resultsOf(writers)).hasOnlyElementsOfTypes(Outcome.Gone.class, Outcome.Applied.class);
        assertThat(store().cells(prefix)).isEmpty();
        store().reclaim(prefix, in(HOUR));
        assertThat(store().marks(cell)).isEmpty();
    }

    @Test
    void reclaimingTakesExactlyTheExpiredMarksUnderThePrefix() {
        Instant now = in(HOUR);
        Cell cell = create("in/a", 0);
        Cell outside = create("out/a", 0);
        List<Mark> live = List.of(mark("kept"), expiring("later", now.plusMillis(1)));
        writeMarks(cell, live);
        writeMarks(cell, expiringMarks(700, now));
        writeMarks(outside, List.of(expiring("m", now)));
        Cell before = store().reread(cell);

        assertThat(other().reclaim(prefix + "in/", now)).isGreaterThanOrEqualTo(700);

        assertThat(store().marks(cell)).containsExactlyInAnyOrderElementsOf(live);
        assertThat(store().marks(outside)).containsExactly(expiring("m", now));
        assertThat(store().reread(cell)).isEqualTo(before);
        assertThat(other().reclaim(prefix + "in/", now)).isZero();
    }

    @Test
    void reclaimingRemovesNoCellAndNoFreshReceipt() {
        Cell expired = createExpiring("a", in(HOUR));
        Cell cell = create("b", 0);
        clock.advance(HOUR);
        Change change = writer.add(cell, 1);
        store().apply(change);

        other().reclaim(prefix, clock.instant());

        assertThat(store().find(expired.key())).contains(expired);
        assertThat(store().apply(change)).isEqualTo(applied(0));
    }

    @Test
    void marksWrittenAnewDuringAReclaimSurviveIt() {
        Cell cell = create("a", 0);
        writeMarks(cell, expiringMarks(200, in(HOUR)));
        clock.advance(HOUR);
        List<Mark> anew = marks("m", 200);

        Future<Long> reclaim = inBackground(() -> other().reclaim(prefix, clock.instant()));
        for (int from = 0; from < anew.size(); from += 20) {
            writeMarks(cell, anew.subList(from, from + 20));
        }
        resultOf(reclaim);

        assertThat(other().marks(cell)).containsExactlyInAnyOrderElementsOf(anew);
        assertThat(valueOf(cell)).isEqualTo(12);
    }
}
