package io.counters.bench.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class ScoreTest {
    @Test
    void aRoundGivesRatePercentileAndTheSlowestClientsShare() {
        var nanos = new Histogram(2);
        LongStream.rangeClosed(1, 100).forEach(millis -> nanos.recordValue(millis * 1_000_000));

        Score score = Score.of(new long[] {10, 70, 40}, nanos, 2);

        assertThat(score.rate()).isEqualTo(60);
        assertThat(score.p99Millis()).isCloseTo(99, within(0.6));
        assertThat(score.slowestShare()).isEqualTo(0.25);
    }

    @Test
    void eachMeasureHasItsOwnMedian() {
        assertThat(Score.median(List.of(new Score(9, 2, 0.1), new Score(1, 3, 0.5), new Score(5, 1, 0.9))))
                .isEqualTo(new Score(5, 2, 0.5));
        assertThat(Score.median(new double[] {8, 1, 2, 4})).isEqualTo(3);
    }
}
