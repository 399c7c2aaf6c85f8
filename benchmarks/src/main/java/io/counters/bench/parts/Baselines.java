package io.counters.bench.parts;

import io.counters.bench.clients.Backend;
import io.counters.bench.clients.Library;
import io.counters.bench.load.Pace;
import io.counters.bench.load.Score;
import io.counters.bench.load.Shape;
import io.counters.bench.report.Chart;
import io.counters.bench.report.Figure;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** {@code increment()} against the plain use of the same store. */
final class Baselines {
    private Baselines() {}

    static void direct(Trial trial) throws Exception {
        for (var entry : compare(trial, trial.pace(), Shape.CLIENTS).entrySet()) {
            trial.report(
                    entry.getKey().toString(),
                    judged(
                            trial.store(),
                            entry.getKey(),
                            entry.getValue().get(0),
                            entry.getValue().get(1)));
        }
    }

    /** Waiting for the network leaves the compiler a core and steadies the rates, so less time is enough. */
    static void delayed(Trial trial) throws Exception {
        for (var entry : compare(trial, trial.pace().shortened(0.5, 0.2).smaller(0.1), Shape.SPREAD)
                .entrySet()) {
            Score library = entry.getValue().get(0);
            Score baseline = entry.getValue().get(1);
            trial.report(entry.getKey().toString(), figures(library, baseline, ratio(library, baseline)));
        }
    }

    private static Map<Shape, List<Score>> compare(Trial trial, Pace pace, Shape last) throws Exception {
        Map<Shape, List<Score>> scores = new EnumMap<>(Shape.class);
        for (Set<Shape> shapes : passes(trial.store(), trial.shapesFrom(Shape.LONE, last))) {
            scores.putAll(trial.compare(
                    pace, shapes, Library.increments(trial.uri()), trial.store().baseline(trial.uri())));
        }
        return scores;
    }

    /** Contention on the Datastore emulator costs more the more it holds, so there the many counters are made last. */
    static List<Set<Shape>> passes(Backend store, Set<Shape> shapes) {
        return shapes.stream()
                .collect(Collectors.groupingBy(
                        shape -> store == Backend.DATASTORE && shape == Shape.SPREAD, TreeMap::new, Collectors.toSet()))
                .values()
                .stream()
                .toList();
    }

    static List<Figure> judged(Backend store, Shape shape, Score library, Score baseline) {
        boolean hasTargets = store != Backend.REDIS_IN_MEMORY;
        Figure ratio = ratio(library, baseline);
        var figures =
                new ArrayList<>(figures(library, baseline, hasTargets ? ratio.atLeast(target(store, shape)) : ratio));
        Figure p99 = Figure.of("p99 ratio", library.p99Millis() / baseline.p99Millis());
        figures.add(store == Backend.ETCD && shape.isContended() ? p99.atMost(0.1) : p99);
        if (shape.hasSeveralClients()) {
            Figure share = Figure.of("slowest client's share", library.slowestShare());
            figures.add(hasTargets ? share.atLeast(0.25) : share);
        }
        return figures;
    }

    static Figure ratio(Score library, Score baseline) {
        return Figure.of("ratio", library.rate() / baseline.rate());
    }

    static List<Figure> figures(Score library, Score baseline, Figure ratio) {
        return List.of(
                Figure.of(Chart.RATE, library.rate()),
                Figure.of(Chart.BASELINE + Chart.RATE, baseline.rate()),
                ratio,
                Figure.of(Chart.P99, library.p99Millis()),
                Figure.of(Chart.BASELINE + Chart.P99, baseline.p99Millis()));
    }

    private static double target(Backend store, Shape shape) {
        return switch (store) {
            case ETCD -> pick(shape, 1.2, 50, 15, 2);
            case AEROSPIKE -> pick(shape, 0.5, 3, 2, 0.5);
            case HBASE -> pick(shape, 0.7, 8, 2, 0.4);
            case DATASTORE -> pick(shape, 1, 30, 5, 1);
            case SQLITE -> pick(shape, 0.7, 10, 3, 0.7);
            case POSTGRESQL -> pick(shape, 0.7, 20, 5, 0.7);
            case REDIS -> pick(shape, 0.9, 2, 1.2, 0.8);
            case REDIS_IN_MEMORY, MEMORY -> throw new IllegalArgumentException(store + " has no targets");
        };
    }

    private static double pick(Shape shape, double lone, double threads, double mixed, double clients) {
        return switch (shape) {
            case LONE -> lone;
            case THREADS -> threads;
            case MIXED -> mixed;
            case CLIENTS -> clients;
            default -> throw new IllegalArgumentException(shape + " has more than one counter");
        };
    }
}
