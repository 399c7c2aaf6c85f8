package io.counters.bench.load;

import java.util.Arrays;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * What a round measured.
 *
 * @param rate calls a second
 * @param p99Millis the 99th percentile of a call's time
 * @param slowestShare the slowest client's calls, divided by the mean of all clients'
 */
public record Score(double rate, double p99Millis, double slowestShare) {
    static Score of(long[] callsByClient, Histogram nanos, double seconds) {
        var calls = Arrays.stream(callsByClient).summaryStatistics();
        double share = calls.getSum() == 0 ? 0 : calls.getMin() / calls.getAverage();
        return new Score(calls.getSum() / seconds, nanos.getValueAtPercentile(99) / 1e6, share);
    }

    static Score median(List<Score> rounds) {
        return new Score(
                median(rounds.stream().mapToDouble(Score::rate).toArray()),
                median(rounds.stream().mapToDouble(Score::p99Millis).toArray()),
                median(rounds.stream().mapToDouble(Score::slowestShare).toArray()));
    }

    public static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
