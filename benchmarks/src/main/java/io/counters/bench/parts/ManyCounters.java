package io.counters.bench.parts;

import io.counters.bench.clients.Backend;
import io.counters.bench.clients.Library;
import io.counters.bench.clients.RedissonPeer;
import io.counters.bench.load.Contender;
import io.counters.bench.load.Score;
import io.counters.bench.load.Shape;
import io.counters.bench.report.Figure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Calls that pick among many counters, against the plain use of the same store. */
final class ManyCounters {
    private static final Map<Backend, Map<Shape, Double>> TARGETS = Map.of(
            Backend.ETCD, Map.of(Shape.SPREAD, 3.0, Shape.SPREAD_MIXED, 1.5, Shape.SPREAD_ASYNC, 8.0),
            Backend.AEROSPIKE, Map.of(Shape.SPREAD, 1.0, Shape.SPREAD_MIXED, 0.6, Shape.SPREAD_ASYNC, 2.5),
            Backend.HBASE, Map.of(Shape.SPREAD, 0.8, Shape.SPREAD_MIXED, 0.6, Shape.SPREAD_ASYNC, 1.2),
            Backend.DATASTORE, Map.of(Shape.SPREAD, 1.0),
            Backend.SQLITE, Map.of(Shape.SPREAD, 0.7),
            Backend.POSTGRESQL, Map.of(Shape.SPREAD, 2.5, Shape.SPREAD_ASYNC, 5.0),
            Backend.REDIS, Map.of(Shape.SPREAD, 0.8, Shape.SPREAD_ASYNC, 1.8));

    private ManyCounters() {}

    static void run(Trial trial) throws Exception {
        // The Datastore emulator slows down with all that it holds, and each shape has counters of its own.
        Set<Shape> shapes = trial.store() == Backend.DATASTORE
                ? trial.shapesFrom(Shape.SPREAD, Shape.SPREAD)
                : trial.shapesFrom(Shape.SPREAD, Shape.SPREAD_ASYNC);
        Contender library = Library.increments(trial.uri());
        Contender baseline = trial.store().baseline(trial.uri());
        // Redisson has asynchronous calls too, which run as a third contender.
        boolean threeWay = trial.store().isRedis() && shapes.remove(Shape.SPREAD_ASYNC);
        report(trial, trial.compare(trial.pace(), shapes, library, baseline));
        if (threeWay) {
            var async = new Contender("baseline-async", () -> RedissonPeer.asynchronous(trial.uri()));
            report(trial, trial.compare(trial.pace(), Set.of(Shape.SPREAD_ASYNC), library, baseline, async));
        }
    }

    private static void report(Trial trial, Map<Shape, List<Score>> scoresByShape) throws IOException {
        for (var entry : scoresByShape.entrySet()) {
            List<Score> scores = entry.getValue();
            Score library = scores.get(0);
            Score baseline = scores.get(1);
            Figure ratio = Baselines.ratio(library, baseline);
            Double target = TARGETS.getOrDefault(trial.store(), Map.of()).get(entry.getKey());
            var figures = new ArrayList<>(
                    Baselines.figures(library, baseline, target == null ? ratio : ratio.atLeast(target)));
            if (scores.size() > 2) {
                figures.add(Figure.of(
                        "ratio to async baseline",
                        library.rate() / scores.get(2).rate()));
            }
            trial.report(entry.getKey().toString(), figures);
        }
    }
}
