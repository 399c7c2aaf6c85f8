package io.counters.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.counters.history.Ending;
import io.counters.history.Violation;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

// On a thread of its own, since a core that spins without blocking would hold a run for ever.
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SimulationTest {
    private static final int SEEDS = 2_400;
    private static final int MOST_SEEDS = 3 * SEEDS;

    @Test
    void everyGuaranteeHoldsUnderEveryFaultAndOnEveryRarePath() {
        var simulation = new Simulation();

        simulation.runOnEveryCore(LongStream.range(0, SEEDS));
        // Any change to the core moves the rarest paths to other seeds.
        for (long next = SEEDS; next < MOST_SEEDS && simulation.paths.size() < RarePath.values().length; next += 100) {
            simulation.runOnEveryCore(LongStream.range(next, next + 100));
        }

        assertThat(simulation.faults).containsOnlyKeys(Fault.values());
        assertThat(simulation.paths).containsOnlyKeys(RarePath.values());
        assertThat(simulation.endings).containsOnlyKeys(Ending.values());
        assertThat(simulation.endings.get(Ending.OK)).isGreaterThan(15L * SEEDS);
    }

    @Test
    void aSeedGivesTheSameCallsAndWritesEachTime() {
        for (long seed = 0; seed < 56; seed++) {
            assertThat(logOf(seed)).as("seed %d", seed).isNotEmpty().isEqualTo(logOf(seed));
        }
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void aMissingSafeguardIsCaughtAndReplaysFromItsSeed(Defect defect) {
        Predicate<String> symptom = Pattern.compile(symptomOf(defect)).asPredicate();

        // It may break other guarantees too, on earlier seeds.
        Throwable caught = LongStream.range(0, MOST_SEEDS)
                .filter(seed -> isMeantFor(defect, new Run(seed, defect).workload))
                .mapToObj(seed -> catchThrowable(() -> new Simulation().run(seed, defect)))
                .filter(failure -> failure != null
                        && failure.getCause() instanceof Violation violation
                        && symptom.test(violation.getMessage()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No seed failed with: " + symptomOf(defect)));

        long seed = Long.parseLong(caught.getMessage().split(" ", 3)[1]);
        assertThat(seed).isLessThan(new Run(seed, defect).workload instanceof TimedWorkload ? SEEDS : MOST_SEEDS);
        assertThatThrownBy(() -> new Simulation().run(seed, defect)).hasMessage(caught.getMessage());
    }

    /** The seeds of other workloads would only cost time. */
    private static boolean isMeantFor(Defect defect, Workload workload) {
        return switch (defect) {
            case NO_ZERO -> workload instanceof BriefZeroWorkload;
            case NO_SEAL_AT_EXPIRY -> workload instanceof ExpiringShardsWorkload;
            case NO_MARGIN, NO_SITE_RULE -> workload instanceof CleanUpWorkload;
            case NO_MARKS_IN_SHARDS, NO_GATE, NO_FAILURE_CONDITION, NO_LIMIT -> workload instanceof JobWorkload;
            case NO_STEP_CONDITION, NO_RENEWAL, NO_INTERRUPT, EARLY_ACKNOWLEDGEMENT -> workload instanceof JobWorkload;
            case NO_WATERMARK, NO_RECORD_OF_EARLY_RELEASE -> workload instanceof StockWorkload;
            case NO_WINDOW_CONDITION, NO_KEYS_IN_QUOTAS, NO_REFILL -> workload instanceof QuotaWorkload;
            default -> !(workload instanceof TimedWorkload);
        };
    }

    private static String symptomOf(Defect defect) {
        return switch (defect) {
            case OPENED_CUT_SHORT -> "A sum lies outside|An add succeeded";
            case NO_SITE -> "changed the other's counter|A sum lies outside|Not linearizable|One key";
            case NO_EXPIRY_CONDITION -> "within its lifetime";
            case NO_SEAL_AT_EXPIRY -> "An add went to an expired counter|An add succeeded|A sum lies outside";
            case NO_MARGIN -> "Clean-up took a (live )?record";
            case NO_SITE_RULE -> "Clean-up took a live record|One key|changed the other's record";
            case NO_ZERO -> "missed a zero";
            case NO_MARKS_IN_SHARDS -> "opened early|counted too far|counted twice|One key";
            case NO_GATE -> "after an abort|both opened and was aborted|is not aborted said";
            case NO_FAILURE_CONDITION -> "The split is not exact";
            case NO_LIMIT -> "The limit on failures did not hold";
            case NO_STEP_CONDITION -> "Two runners|taken over within its lease|began after it had completed";
            case NO_RENEWAL -> "Two runners overlap|A step ran twice";
            case NO_INTERRUPT -> "Two runners overlap";
            case EARLY_ACKNOWLEDGEMENT -> "Every task was acknowledged";
            case NO_WATERMARK -> "A stock's replies fit no order.*(CONFIRMED|HELD).*The stock is then.*LAPSED";
            case NO_RECORD_OF_EARLY_RELEASE -> "A stock's replies fit no order.*The stock is then.*RELEASED, amount=0";
            case NO_WINDOW_CONDITION -> "A quota was exceeded";
            case NO_KEYS_IN_QUOTAS -> "A quota charged too much";
            case NO_REFILL -> "A quota (charged too much|refused without a reason|asked for too long)";
            default -> "linearizable|A sum|One key|A latch|An id";
        };
    }

    private static List<String> logOf(long seed) {
        var run = new Run(seed, Defect.NONE);
        run.check();
        return run.world.log();
    }
}
