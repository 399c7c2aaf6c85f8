package io.counters.tck;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Mark;
import io.counters.spi.Outcome;
import io.counters.spi.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Writers that meet on one cell. */
abstract class RaceContract extends StoreSubject {
    private static final int WRITERS = 6;

    private final List<Writer> writers =
            Stream.generate(() -> new Writer(clock)).limit(WRITERS).toList();

    RaceContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void concurrentAddsEachSeeAValueOfTheirOwnAndKeepItAsTheirReceipt() {
        Cell cell = create("a", 1);

        List<Outcome> outcomes = inParallel(WRITERS, 10, i -> {
            Change change = writers.get(i).add(cell, 1);
            Outcome outcome = store(i).apply(change);
            assertThat(store(i + 1).apply(change)).isEqualTo(outcome);
            return outcome;
        });

        assertThat(outcomes)
                .containsExactlyInAnyOrderElementsOf(
                        oneTo(60).stream().map(StoreSubject::applied).toList());
        assertThat(valueOf(cell)).isEqualTo(61);
    }

    @Test
    void concurrentAddsStopExactlyAtTheirBound() {
        Cell cell = create("a", 20);

        List<Outcome> outcomes =
                inParallel(WRITERS, 5, i -> store(i).apply(writers.get(i).addWithin(cell, -1, 1, Long.MAX_VALUE)));

        assertThat(outcomes)
                .filteredOn(Outcome.Applied.class::isInstance)
                .hasSize(20)
                .doesNotHaveDuplicates();
        assertThat(valueOf(cell)).isZero();
    }

    @Test
    void concurrentAddsStopExactlyAtTheEndOfLong() {
        Cell cell = create("a", Long.MAX_VALUE - 20);

        List<Outcome> outcomes =
                inParallel(WRITERS, 5, i -> store(i).apply(writers.get(i).add(cell, 1)));

        assertThat(outcomes)
                .filteredOn(Outcome.Applied.class::isInstance)
                .hasSize(20)
                .doesNotHaveDuplicates();
        assertThat(valueOf(cell)).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void assignmentsAmongConcurrentAddsLoseNone() {
        Cell cell = create("a", 0);

        List<Long> taken = inParallel(WRITERS, 8, i -> {
            Outcome outcome = store(i).apply(
                            i == 0
                                    ? writers.get(i).assign(cell, 0)
                                    : writers.get(i).add(cell, 1));
            return i == 0 ? ((Outcome.Applied) outcome).before() : 0;
        });

        assertThat(taken.stream().mapToLong(Long::longValue).sum() + valueOf(cell))
                .isEqualTo((WRITERS - 1) * 8);
    }

    @Test
    void oneOfTheWritersRacingForAMarkGetsIt() {
        Cell cell = create("a", 0);
        for (String name : numbered("m", 5)) {
            Mark mark = new Mark(name, 1, OptionalLong.of(0), Optional.empty());

            List<Outcome> outcomes =
                    inParallel(WRITERS, i -> store(i).apply(writers.get(i).add(cell, 1, List.of(mark))));

            Mark stored = other().snapshot(cell.key(), Set.of(name))
                    .orElseThrow()
                    .marks()
                    .get(name);
            assertThat(outcomes)
                    .filteredOn(Outcome.Applied.class::isInstance)
                    .containsExactly(applied(requireNonNull(stored).result().orElseThrow()));
        }
        assertThat(valueOf(cell)).isEqualTo(5);
    }

    @Test
    void copiesOfAChangeRacingItsFenceAllGetOneAnswer() {
        Cell cell = create("a", 0);
        long applied = 0;
        for (int round = 0; round < 8; round++) {
            Change change = writer.add(cell, 1);
            boolean fenced = round % 2 == 0;

            List<Outcome> outcomes = inParallel(4, i -> store(i).apply(fenced && i < 2 ? change.asFence() : change));

            assertThat(outcomes).containsOnly(outcomes.get(0));
            assertThat(outcomes.get(0)).isIn(applied(applied), new Outcome.Voided());
            applied += outcomes.get(0) instanceof Outcome.Applied ? 1 : 0;
        }
        assertThat(valueOf(cell)).isEqualTo(applied);
    }

    @Test
    void aSnapshotNeverShowsAValueWithoutTheMarksThatMadeIt() {
        Cell cell = create("a", 0);
        List<String> names = numbered("m", 20);
        Future<?> writing = inBackground(() -> names.stream()
                .map(name -> store().apply(writer.add(cell, 1, List.of(mark(name)))))
                .toList());

        do {
            Snapshot seen = other().snapshot(cell.key(), names).orElseThrow();
            assertThat(seen.marks().keySet())
                    .containsAll(names.subList(0, (int) seen.cell().value()));
        } while (!writing.isDone());

        resultOf(writing);
    }
}
