package io.counters.bench.parts;

import io.counters.LatchOptions;
import io.counters.bench.clients.Backend;
import io.counters.bench.clients.Library;
import io.counters.bench.load.Score;
import io.counters.bench.load.Shape;
import io.counters.bench.report.Figure;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adds with idempotency keys, and named count-downs, against plain adds. */
final class KeyedCalls {
    private KeyedCalls() {}

    static void run(Trial trial) throws Exception {
        Map<Shape, List<Score>> scores = trial.compare(
                trial.pace().shortened(2.0 / 3, 0.25),
                Set.of(Shape.THREADS),
                Library.increments(trial.uri()),
                Library.keyedAdds(trial.uri()),
                Library.namedCountDowns("named", trial.uri(), LatchOptions.defaults(), Library::newKey));
        double target = trial.store() == Backend.AEROSPIKE ? 0.25 : 1.0 / 3;
        for (var entry : scores.entrySet()) {
            double[] rates = entry.getValue().stream().mapToDouble(Score::rate).toArray();
            trial.report(
                    entry.getKey().toString(),
                    List.of(
                            Figure.of("plain adds/s", rates[0]),
                            Figure.of("keyed adds/s", rates[1]),
                            Figure.of("keyed ÷ plain", rates[1] / rates[0]).atLeast(target),
                            Figure.of("named countDowns/s", rates[2]),
                            Figure.of("named ÷ plain", rates[2] / rates[0]).atLeast(target)));
        }
    }
}
