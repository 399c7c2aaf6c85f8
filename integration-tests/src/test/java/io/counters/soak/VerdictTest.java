package io.counters.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.soak.Findings.Count;
import java.util.Collections;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private List<Count> counts = counts(24, round -> 900);
    private List<Long> microsOff = Collections.nCopies(2_000, 4_000L);
    private List<Long> microsOn = Collections.nCopies(2_000, 6_000L);
    private int kills = 12;
    private long checks = 5_000;
    private List<String> losses = List.of();
    private List<String> errors = List.of();

    @Test
    void aGoodRunPassesAndShowsItsFigures() {
        assertThat(verdict().misses()).isEmpty();
        assertThat(Verdict.report(List.of(verdict())))
                .contains("| etcd | 36,000 | 900 | 900 | 0.0% | 12 | 5,000 | 0 | 2,000 | 2,000 | 4.00 | 6.00 | 1.50 |")
                .endsWith("Every check passed.\n");
    }

    @Test
    void neitherTheFirstRiseNorTheBacklogAfterEachKillIsGrowth() {
        counts = counts(21, round -> Math.min(round, 5) * 200L + (round % 2 == 0 ? 1_500 : 0));

        assertThat(verdict().misses()).isEmpty();
        assertThat(Verdict.report(List.of(verdict()))).contains("| 0.0% |");
    }

    @Test
    void aLeakOfOneRecordInTenIsAMiss() {
        counts = counts(24, round -> 900 + round * 150L);

        assertOnlyMiss("do not level off: 10.0% of new ones stay");
    }

    @Test
    void aLevelNearWhatWasWrittenIsAMiss() {
        counts = counts(24, round -> Math.min(round, 6) * 1_500L);

        assertOnlyMiss("29.3% of all records written are still stored");
    }

    @Test
    void trafficThatStoppedIsNoLevel() {
        counts = Collections.nCopies(24, new Count(36_000, 900));

        assertOnlyMiss("do not level off");
    }

    @Test
    void aShortRunIsAMiss() {
        counts = counts(Verdict.LEAST_ROUNDS - 1, round -> 900);

        assertOnlyMiss("too short to judge levelling");
    }

    @Test
    void slowCallsAreAMissOnceTheyAreMoreThanOneInAHundred() {
        microsOn = withSlowCalls(20);
        assertThat(verdict().misses()).isEmpty();

        microsOn = withSlowCalls(21);
        assertOnlyMiss("p99 with clean-up is 1.51 times");
    }

    @Test
    void tooFewCallsAreAMiss() {
        microsOff = microsOff.subList(0, Verdict.LEAST_SAMPLES - 1);

        assertOnlyMiss("too few calls");
    }

    @Test
    void aRunWithNoKillIsAMiss() {
        kills = 0;

        assertOnlyMiss("no cleaner was killed");
    }

    @Test
    void aRunThatCheckedNothingIsAMiss() {
        checks = 0;

        assertOnlyMiss("no live data was checked");
    }

    @Test
    void aLossIsAMiss() {
        losses = List.of("account-1 gave 0, not 7");

        assertOnlyMiss("live data was lost: 1, the first of them account-1 gave 0, not 7");
    }

    @Test
    void anErrorIsAMiss() {
        errors = List.of("a timeout");

        assertOnlyMiss("there were errors: 1, the first of them a timeout");
    }

    @Test
    void aRunThatFoundNothingStillHasAReport() {
        var nothing = new Findings("hbase", List.of(), List.of(), List.of(), 0, 0, List.of(), List.of("no server"));

        assertThat(Verdict.report(List.of(verdict(), new Verdict(nothing))))
                .contains("| etcd | 36,000 |", "| hbase | 0 | NaN |", "MISS on hbase: there were errors")
                .doesNotContain("MISS on etcd", "passed");
    }

    private void assertOnlyMiss(String words) {
        assertThat(verdict().misses()).singleElement().asString().contains(words);
    }

    private Verdict verdict() {
        return new Verdict(new Findings("etcd", counts, microsOff, microsOn, kills, checks, losses, errors));
    }

    private static List<Count> counts(int rounds, IntToLongFunction stored) {
        return IntStream.rangeClosed(1, rounds)
                .mapToObj(round -> new Count(round * 1_500L, stored.applyAsLong(round)))
                .toList();
    }

    private static List<Long> withSlowCalls(int slow) {
        return Stream.concat(
                        Collections.nCopies(slow, 6_040L).stream(), Collections.nCopies(2_000 - slow, 4_000L).stream())
                .toList();
    }
}
