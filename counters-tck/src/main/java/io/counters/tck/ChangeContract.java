package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.OutcomeUnknownException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.Outcome;
import io.counters.spi.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The condition and the effect of one change. */
abstract class ChangeContract extends StoreSubject {
    ChangeContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void addsAndAssignmentsAnswerWithTheValueBefore() {
        Cell cell = create("a", 10);

        assertThat(store().apply(writer.add(cell, 5))).isEqualTo(applied(10));
        assertThat(other().apply(writer.add(cell, -20))).isEqualTo(applied(15));
        assertThat(store().apply(writer.assign(cell, 7))).isEqualTo(applied(-5));
        assertThat(other().apply(writer.add(cell, 0))).isEqualTo(applied(7));
        assertThat(store().reread(cell)).isEqualTo(cell.withValue(7));
    }

    @Test
    void aRangeIncludesBothEndsAndNothingBeyond() {
        Cell cell = create("a", 10);

        assertThat(store().apply(writer.addWithin(cell, 1, 11, 20))).isEqualTo(refused(cell));
        assertThat(store().apply(writer.addWithin(cell, 1, 0, 9))).isEqualTo(refused(cell));
        assertThat(store().apply(writer.addWithin(cell, 1, 10, 20))).isEqualTo(applied(10));
        assertThat(store().apply(writer.addWithin(cell, 1, 0, 11))).isEqualTo(applied(11));
        assertThat(store().apply(writer.addWithin(cell, 1, 12, 12))).isEqualTo(applied(12));
        assertThat(valueOf(cell)).isEqualTo(13);
    }

    @Test
    void valuesAndRangesAreExactAtTheEdgesOfLong() {
        Cell cell = create("a", Long.MAX_VALUE - 1);

        assertThat(store().apply(writer.add(cell, 2))).isEqualTo(refused(cell));
        assertThat(store().apply(writer.add(cell, 1))).isEqualTo(applied(Long.MAX_VALUE - 1));
        assertThat(other().apply(writer.add(cell, 1))).isEqualTo(refused(cell.withValue(Long.MAX_VALUE)));
        assertThat(other().apply(writer.add(cell, Long.MIN_VALUE))).isEqualTo(applied(Long.MAX_VALUE));
        assertThat(store().apply(writer.add(cell, Long.MIN_VALUE))).isEqualTo(refused(cell.withValue(-1)));
        assertThat(store().apply(writer.add(cell, -Long.MAX_VALUE))).isEqualTo(applied(-1));
        assertThat(other().apply(writer.add(cell, -1))).isEqualTo(refused(cell.withValue(Long.MIN_VALUE)));

        Change across = writer.assign(cell, Long.MAX_VALUE);
        assertThat(store().apply(across)).isEqualTo(applied(Long.MIN_VALUE));
        assertThat(other().apply(across)).isEqualTo(applied(Long.MIN_VALUE));
        assertThat(valueOf(cell)).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aChangeIsJudgedByWhatIsStoredAndNotByWhatThisClientSawLast() {
        Cell cell = create("a", 0);
        store().apply(writer.add(cell, 1));

        other().apply(writer.assign(cell, 50));
        assertThat(store().apply(writer.addWithin(cell, 1, 50, 50))).isEqualTo(applied(50));

        other().apply(writer.assign(cell, 60));
        assertThat(store().apply(writer.addWithin(cell, 1, 51, 51))).isEqualTo(refused(cell.withValue(60)));

        other().apply(writer.assign(cell, 70));
        assertThat(store().apply(writer.addWithin(cell, 1, 0, 0))).isEqualTo(refused(cell.withValue(70)));
    }

    @Test
    void attributesAreMergedAndGuardedWithTheEmptyTextForAnAbsentOne() {
        Cell cell = create("a", 0);

        assertThat(store().apply(writer.setAttributes(cell, Map.of("x", "1"), Map.of("y", "1"))))
                .isEqualTo(refused(cell));
        assertThat(store().apply(writer.setAttributes(cell, Map.of("x", ""), Map.of("x", "1", "y", "1"))))
                .isEqualTo(applied(0));
        for (Map<String, String> wrong : List.of(Map.of("x", ""), Map.of("x", "2"), Map.of("x", "1", "y", "2"))) {
            assertThat(other().apply(writer.setAttributes(cell, wrong, Map.of("z", "1"))))
                    .isInstanceOf(Outcome.Refused.class);
        }
        assertThat(other().apply(writer.setAttributes(cell, Map.of("x", "1", "z", ""), Map.of("x", "2"))))
                .isEqualTo(applied(0));
        assertThat(store().reread(cell).attributes()).isEqualTo(Map.of("x", "2", "y", "1"));
    }

    @Test
    void aChangeForAnAbsentCellOrAnotherEpochIsGoneAndWritesNothing() {
        Cell stranger = newCell("a", 0).withNewEpoch();
        Change change = writer.add(stranger, 1, List.of(mark("m")));

        assertThat(store().apply(change)).isEqualTo(new Outcome.Gone());
        assertThat(store().apply(change.asFence())).isEqualTo(new Outcome.Gone());
        assertThat(other().cells(prefix)).isEmpty();

        Cell cell = create("a", 0);
        assertThat(store().apply(change)).isEqualTo(new Outcome.Gone());
        assertThat(store().apply(change.asFence())).isEqualTo(new Outcome.Gone());
        assertThat(other().snapshot(cell.key(), Set.of("m"))).contains(new Snapshot(cell, Map.of()));
    }

    @Test
    void theTimeOfTheLastUpdateNeverGoesBack() {
        Cell cell = create("a", 0);
        Change early = new Writer(clock).add(cell, 1);
        clock.advance(Duration.ofMillis(1_001));
        store().apply(writer.add(cell, 1));

        assertThat(other().apply(early)).isEqualTo(applied(1));
        assertThat(store().reread(cell).updatedAt()).isEqualTo(clock.instant());
        assertThat(store().reread(cell).createdAt()).isEqualTo(cell.createdAt());
    }

    @Test
    void anExpiryIsSetOrMovedLaterButNeverEarlier() {
        Cell cell = create("a", 0);
        Instant later = in(HOUR.multipliedBy(2));
        Instant century = in(Duration.ofDays(36_500));

        store().apply(writer.expireAt(cell, later));
        assertThat(other().apply(writer.expireAt(cell, in(HOUR)))).isEqualTo(applied(0));
        store().apply(writer.add(cell, 1));
        assertThat(other().reread(cell).expiresAt()).contains(later);

        store().apply(writer.expireAt(cell, century));
        assertThat(other().reread(cell).expiresAt()).contains(century);
    }

    @Test
    void aCellRefusesChangesFromTheMillisecondOfItsExpiryAndCanStillBeRead() {
        Instant expiry = in(HOUR);
        Cell cell = createExpiring("a", expiry);

        clock.set(expiry.minusMillis(1));
        assertThat(store().apply(writer.add(cell, 1))).isEqualTo(applied(0));
        Cell last = other().reread(cell);

        clock.set(expiry);
        assertThat(store().apply(writer.add(cell, 1))).isEqualTo(refused(last));
        assertThat(other().apply(writer.expireAt(cell, in(HOUR)))).isEqualTo(refused(last));
        assertThat(create("a", 5)).isEqualTo(last);
        assertThat(other().cells(prefix)).containsExactly(last);
    }

    @Test
    void aCellThatIsAlreadyExpiredWhenCreatedTakesNoChange() {
        Cell cell = createExpiring("a", in(Duration.ofSeconds(-1)));

        assertThat(store().apply(writer.add(cell, 1))).isIn(refused(cell), new Outcome.Gone());
    }

    @Test
    void aChangeWithNoTimeLeftTellsTheTruthAboutWhatItDid() {
        Cell cell = create("a", 0);
        Change change = writer.add(cell, 1);
        List<Outcome> possible;
        try {
            Outcome outcome = stores.get(0).apply(change, Deadline.after(Duration.ZERO));
            possible = List.of(outcome instanceof Outcome.Conflict ? new Outcome.Voided() : outcome);
        } catch (StoreUnavailableException e) {
            possible = List.of(new Outcome.Voided());
        } catch (OutcomeUnknownException e) {
            possible = List.of(new Outcome.Voided(), applied(0));
        }

        Outcome settled = other().apply(change.asFence());

        assertThat(settled).isIn(possible);
        assertThat(valueOf(cell)).isEqualTo(settled instanceof Outcome.Applied ? 1 : 0);
    }
}
