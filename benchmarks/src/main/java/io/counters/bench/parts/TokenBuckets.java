package io.counters.bench.parts;

import io.counters.bench.clients.Backend;
import io.counters.bench.clients.Bucket4jPeer;
import io.counters.bench.clients.BucketClient;
import io.counters.bench.clients.BucketPlan;
import io.counters.bench.clients.LibraryLimiter;
import io.counters.bench.load.Contender;
import io.counters.bench.load.Score;
import io.counters.bench.load.Shape;
import io.counters.bench.report.Figure;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Grants from a token bucket against Bucket4j's on the same store, while the bucket drains and while it stays full. */
final class TokenBuckets {
    private static final Map<Shape, Double> TARGETS =
            Map.of(Shape.LONE, 0.8, Shape.THREADS, 2.0, Shape.MIXED, 2.0, Shape.CLIENTS, 1.0);

    private TokenBuckets() {}

    static void run(Trial trial) throws Exception {
        // One comparison, so that both plans share its warm-up.
        Contender[] contenders = Stream.concat(
                        contenders(trial, "draining", BucketPlan::draining),
                        contenders(trial, "full", shape -> BucketPlan.full()))
                .toArray(Contender[]::new);
        Map<Shape, List<Score>> scores =
                trial.compare(trial.pace().shortened(0.5, 1), trial.shapesFrom(Shape.LONE, Shape.SPREAD), contenders);
        for (var entry : scores.entrySet()) {
            Shape shape = entry.getKey();
            trial.report(shape + ", draining", figures(shape, entry.getValue().subList(0, 3)));
            trial.report(shape + ", full", figures(shape, entry.getValue().subList(3, 6)));
        }
    }

    private static Stream<Contender> contenders(Trial trial, String plan, Function<Shape, BucketPlan> plans) {
        Backend store = trial.store();
        String uri = trial.uri();
        return Stream.of(
                BucketClient.contender("library-" + plan, () -> new LibraryLimiter(uri), plans),
                BucketClient.contender("peer-" + plan, () -> Bucket4jPeer.open(store, uri, false), plans),
                BucketClient.contender("batching-peer-" + plan, () -> Bucket4jPeer.open(store, uri, true), plans));
    }

    private static List<Figure> figures(Shape shape, List<Score> scores) {
        Score library = scores.get(0);
        Score peer = scores.get(1);
        Score batching = scores.get(2);
        Figure ratio = Baselines.ratio(library, peer);
        Double target = TARGETS.get(shape);
        return List.of(
                Figure.of("grants/s", library.rate()),
                Figure.of("Bucket4j", peer.rate()),
                target == null ? ratio : ratio.atLeast(target),
                Figure.of("Bucket4j batching", batching.rate()),
                Figure.of("ratio to batching", library.rate() / batching.rate()),
                Figure.of("p99 ms", library.p99Millis()),
                Figure.of("Bucket4j p99 ms", peer.p99Millis()));
    }
}
