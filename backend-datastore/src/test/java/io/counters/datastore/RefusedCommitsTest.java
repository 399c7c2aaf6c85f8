package io.counters.datastore;

import static io.counters.datastore.Steps.NOW;
import static io.counters.datastore.Steps.add;
import static io.counters.datastore.Steps.soon;
import static io.counters.datastore.Steps.stored;
import static io.counters.datastore.Steps.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.rpc.Code;
import io.counters.Counters;
import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreUnavailableException;
import io.counters.core.DistributedCounters;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The codes of a lost race, from a service that gives them with no rival in sight. */
class RefusedCommitsTest extends BehindFront {
    private final AtomicInteger commits = new AtomicInteger();

    private Cell cell;

    @BeforeEach
    void createCell() {
        cell = stored(other, "c");
    }

    @ParameterizedTest
    @CsvSource({"ABORTED", "FAILED_PRECONDITION"})
    void aChangeThatIsRefusedAgainAndAgainGivesTheReasonUntilItApplies(Code code) {
        refuseEveryCommit(code);

        assertThat(store.apply(add(cell, 1, 1), soon())).isEqualTo(new Outcome.Conflict());
        assertThat(store.apply(add(cell, 1, 1), soon())).isEqualTo(new Outcome.Conflict());
        assertGivesUp(code, 1, () -> store.apply(add(cell, 1, 1), soon()));
        assertGivesUp(code, 1, () -> store.apply(add(cell, 1, 1), soon()));

        front.rules.clear();
        assertThat(store.apply(add(cell, 1, 1), soon())).isEqualTo(new Outcome.Applied(0));
        refuseEveryCommit(code);
        assertThat(store.apply(add(cell, 1, 1), soon())).isEqualTo(new Outcome.Conflict());
    }

    @ParameterizedTest
    @CsvSource({"ABORTED", "FAILED_PRECONDITION"})
    void creatingRemovingAndReclaimingGiveTheReasonAfterThreeCommits(Code code) {
        other.apply(add(cell, 2, 1, List.of(new Mark("m", 1, OptionalLong.empty(), Optional.of(NOW)))), soon());
        refuseEveryCommit(code);
        Deadline by = Deadline.after(Duration.ofSeconds(20));

        assertGivesUp(code, 3, () -> store.create(new NewCell("new", 0, Map.of(), NOW, Optional.empty()), by));
        assertGivesUp(code, 3, () -> store.remove("c", cell.epoch(), by));
        assertGivesUp(code, 3, () -> store.reclaim("", NOW, Optional.empty(), by));
    }

    @Test
    void racesThatARivalReallyWinsStayConflictsHoweverMany() {
        front.rules.put("commit", request -> {
            other.apply(add(cell, 2, 1), soon());
            return front.forward("commit", request);
        });

        for (int race = 0; race < 6; race++) {
            assertThat(store.apply(add(cell, 1, 100), soon())).isEqualTo(new Outcome.Conflict());
        }
        assertThat(value(other, "c")).isEqualTo(6);
    }

    @Test
    void theMarksOfARemovedCellAreRefusedWithoutDoubt() {
        other.apply(add(cell, 2, 1, Steps.marks("m", 1)), soon());
        front.rules.put("commit", request -> {
            refuseEveryCommit(Code.ABORTED);
            return front.forward("commit", request);
        });

        assertThat(store.remove("c", cell.epoch(), soon())).isFalse();
        assertGivesUp(Code.ABORTED, 3, () -> store.remove("c", cell.epoch(), soon()));
    }

    @Test
    void aCommitWithNoVerdictIsUnknownEvenInARunOfRefusals() {
        refuseEveryCommit(Code.ABORTED);
        store.apply(add(cell, 1, 1), soon());
        store.apply(add(cell, 1, 1), soon());
        front.rules.put("commit", request -> {
            front.forward("commit", request);
            return Front.Reply.of(Code.UNAVAILABLE);
        });

        assertThatThrownBy(() -> store.apply(add(cell, 1, 1), soon())).isInstanceOf(OutcomeUnknownException.class);
        assertThat(value(other, "c")).isEqualTo(1);
    }

    @Test
    void aClientBacksOffAfterTheThirdRefusal() {
        try (Counters patient = DistributedCounters.builder().store(other).build();
                Counters counters = DistributedCounters.builder()
                        .store(store)
                        .timeout(Duration.ofSeconds(6))
                        .backoff(Duration.ofMinutes(1), Duration.ofMinutes(2))
                        .build()) {
            patient.atomicLong("n").increment();
            assertThat(value(store, "c")).isZero();
            refuseEveryCommit(Code.ABORTED);

            assertThatThrownBy(counters.atomicLong("n")::increment).isInstanceOf(CountersException.class);
            assertThat(commits).hasValueBetween(1, 3);
            assertThat(patient.atomicLong("n").get()).isEqualTo(1);
        }
    }

    private void refuseEveryCommit(Code code) {
        front.rules.put("commit", request -> {
            commits.incrementAndGet();
            return Front.Reply.of(code);
        });
    }

    private void assertGivesUp(Code code, int afterCommits, ThrowingCallable request) {
        commits.set(0);
        assertThatThrownBy(request)
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining(code + ": first line second line");
        assertThat(commits).hasValue(afterCommits);
    }
}
