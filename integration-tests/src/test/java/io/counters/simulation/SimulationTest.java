package io.counters.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.counters.history.Ending;
import io.counters.history.Operation;
import io.counters.history.Violation;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SimulationTest {
    private static final int SEEDS = 1_000;

    @Test
    void everyGuaranteeHoldsUnderEveryFault() {
        var simulation = new Simulation();

        simulation.run(0, SEEDS, Defect.NONE);

        assertThat(simulation.faults).containsOnlyKeys(Fault.values());
        assertThat(simulation.endings).containsOnlyKeys(Ending.values());
        assertThat(simulation.endings.get(Ending.OK)).isGreaterThan(15L * SEEDS);
        assertThat(simulation.removals).isPositive();
    }

    @Test
    void aSeedGivesTheSameHistoryEachTime() {
        for (long seed = 0; seed < 45; seed++) {
            assertThat(historyOf(seed))
                    .as("seed %d", seed)
                    .isEqualTo(historyOf(seed))
                    .isNotEqualTo(historyOf(seed + 3));
        }
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void aMissingSafeguardIsCaughtAndReplaysFromItsSeed(Defect defect) {
        Throwable caught = catchThrowable(() -> new Simulation().run(0, SEEDS, defect));

        assertThat(caught).hasCauseInstanceOf(Violation.class);
        assertThat(caught.getCause().getMessage()).containsPattern("linearizable|A sum|One key|A latch");
        long seed = Long.parseLong(caught.getMessage().split(" ", 3)[1]);
        assertThatThrownBy(() -> new Simulation().run(seed, 1, defect)).hasMessage(caught.getMessage());
    }

    private static List<Operation> historyOf(long seed) {
        var run = new Run(seed, Defect.NONE);
        run.check();
        return run.world.history;
    }
}
