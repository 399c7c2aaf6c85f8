package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Outcome;
import io.counters.spi.Snapshot;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Receipts, fences and the floor: what makes a resent change apply at most once. */
abstract class ReceiptContract extends StoreSubject {
    ReceiptContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void aResentChangeGetsItsFirstAnswerWhateverOthersDidMeanwhile() {
        Cell cell = create("a", 10);
        Change change = writer.add(cell, 1);
        store().apply(change);
        other().apply(new Writer(clock).add(cell, 100));

        assertThat(store().apply(change)).isEqualTo(applied(10));
        assertThat(other().apply(change)).isEqualTo(applied(10));
        assertThat(valueOf(cell)).isEqualTo(111);
    }

    @Test
    void theReceiptComesBeforeTheCondition() {
        Cell cell = create("a", 0);
        Change change = writer.change(
                cell,
                new Condition(0, 0, Map.of("x", ""), Set.of("m")),
                new Effect(false, 1, Map.of("x", "1"), List.of(mark("m")), Optional.empty()));
        store().apply(change);

        assertThat(store().apply(change)).isEqualTo(applied(0));
        assertThat(other().apply(change)).isEqualTo(applied(0));
    }

    @Test
    void aRefusalLeavesNoReceiptSoTheSameChangeCanApplyLater() {
        Cell cell = create("a", 0);
        Change change = writer.addWithin(cell, -1, 1, Long.MAX_VALUE);
        assertThat(store().apply(change)).isEqualTo(refused(cell));
        other().apply(new Writer(clock).add(cell, 1));

        assertThat(store().apply(change)).isEqualTo(applied(1));
    }

    @Test
    void aFenceVoidsItsChangeAndTouchesNothingElse() {
        Cell cell = create("a", 0);
        clock.advance(Duration.ofSeconds(1));
        Change change = writer.add(cell, 1, List.of(mark("m")));

        assertThat(store().apply(change.asFence())).isEqualTo(new Outcome.Voided());
        assertThat(other().apply(change)).isEqualTo(new Outcome.Voided());
        assertThat(other().apply(change.asFence())).isEqualTo(new Outcome.Voided());
        assertThat(other().snapshot(cell.key(), Set.of("m"))).contains(new Snapshot(cell, Map.of()));
        assertThat(store().apply(writer.add(cell, 1))).isEqualTo(applied(0));
    }

    @Test
    void aFenceThatComesTooLateGetsTheReceipt() {
        Cell cell = create("a", 3);
        Change change = writer.add(cell, 1);
        store().apply(change);

        assertThat(other().apply(change.asFence())).isEqualTo(applied(3));
        assertThat(store().apply(change)).isEqualTo(applied(3));
    }

    @Test
    void aFenceWorksOnAnExpiredCell() {
        Cell cell = createExpiring("a", in(HOUR));
        clock.advance(HOUR);
        Change change = writer.add(cell, 1);

        assertThat(store().apply(change.asFence())).isEqualTo(new Outcome.Voided());
        assertThat(other().apply(change)).isEqualTo(new Outcome.Voided());
    }

    @Test
    void aWritersNewerChangeShutsOutItsOlderOnes() {
        Cell cell = create("a", 0);
        Change sent = writer.add(cell, 1);
        Change delayed = writer.add(cell, 10);
        Change newest = writer.add(cell, 100);
        store().apply(sent);
        store().apply(newest);

        for (Change old : List.of(sent, delayed, delayed.asFence())) {
            assertThat(other().apply(old))
                    .isInstanceOfSatisfying(
                            Outcome.Forgotten.class,
                            forgotten -> assertThat(forgotten.newest()).isGreaterThanOrEqualTo(newest.sequence()));
        }
        assertThat(valueOf(cell)).isEqualTo(101);
    }

    @Test
    void receiptsBelongToOneWriterAndOneCell() {
        Cell a = create("a", 0);
        Cell b = create("b", 50);
        Change onA = writer.add(a, 1);
        store().apply(writer.add(b, 1));

        assertThat(store().apply(onA)).isEqualTo(applied(0));
        assertThat(store().apply(new Writer(clock).add(a, 1))).isEqualTo(applied(1));
    }

    @Test
    void writersAtTheEdgesOfTheirRangeAreToldApart() {
        Cell cell = create("a", 0);
        Change add = writer.add(cell, 1);
        List<Change> changes = LongStream.of(0, 1, Long.MAX_VALUE - 1, Long.MAX_VALUE)
                .mapToObj(id -> new Change(
                        add.key(), add.epoch(), id, add.sequence(), add.time(), add.condition(), add.effect(), false))
                .toList();

        for (PatientStore store : List.of(store(), other())) {
            assertThat(changes.stream().map(store::apply))
                    .containsExactly(applied(0), applied(1), applied(2), applied(3));
        }
    }

    @Test
    void aChangeResentHoursLaterIsNotAppliedAgain() {
        Cell cell = create("a", 0);
        Change old = writer.add(cell, 1);
        store().apply(old);
        clock.advance(HOUR.multipliedBy(3));
        other().apply(new Writer(clock).add(cell, 1));

        assertAnsweredOrForgotten(old, 0);
        assertThat(valueOf(cell)).isEqualTo(2);
        assertThat(store().apply(writer.add(cell, 1))).isEqualTo(applied(2));
    }

    @Test
    void receiptsOfManyWritersArePrunedBehindAFloor() {
        Cell cell = create("a", 0);
        Writer slow = new Writer(Clock.fixed(clock.instant(), clock.getZone()));
        List<Change> changes = new ArrayList<>();
        for (int i = 0; i < 520; i++) {
            clock.advance(Duration.ofMillis(1));
            changes.add(new Writer(clock).add(cell, 1));
            assertThat(store().apply(changes.get(i))).isEqualTo(applied(i));
        }

        assertThat(other().apply(changes.get(0)))
                .as("the oldest of 520 receipts")
                .isInstanceOf(Outcome.Forgotten.class);
        IntStream.of(1, 50, 99, 100, 101, 119, 120, 200).forEach(i -> assertAnsweredOrForgotten(changes.get(i), i));
        IntStream.of(420, 499, 500, 519)
                .forEach(i -> assertThat(other().apply(changes.get(i))).isEqualTo(applied(i)));
        assertThat(valueOf(cell)).isEqualTo(520);

        assertThat(other().apply(slow.add(cell, 1)))
                .isInstanceOfSatisfying(Outcome.Forgotten.class, forgotten -> slow.skipPast(forgotten.newest()));
        assertThat(other().apply(slow.add(cell, 1))).isEqualTo(applied(520));
    }

    private void assertAnsweredOrForgotten(Change change, long before) {
        assertThat(other().apply(change))
                .satisfiesAnyOf(
                        outcome -> assertThat(outcome).isEqualTo(applied(before)),
                        outcome -> assertThat(outcome).isInstanceOf(Outcome.Forgotten.class));
    }
}
