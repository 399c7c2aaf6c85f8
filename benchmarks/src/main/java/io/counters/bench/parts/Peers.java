package io.counters.bench.parts;

import io.counters.bench.clients.CuratorPeer;
import io.counters.bench.clients.Library;
import io.counters.bench.clients.RedissonPeer;
import io.counters.bench.load.Contender;
import io.counters.bench.load.Score;
import io.counters.bench.load.Shape;
import io.counters.bench.report.Figure;
import io.counters.servers.RedisServer;
import io.counters.servers.ZooKeeper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** This library on etcd against Redisson and Curator, each on its own server. */
final class Peers {
    private static final List<String> NAMES = List.of("Redisson", "Redisson with fsync", "Curator");

    private Peers() {}

    static void run(Trial trial) throws Exception {
        try (RedisServer inMemory = RedisServer.start();
                RedisServer durable = RedisServer.builder().durable().start();
                ZooKeeper zooKeeper = ZooKeeper.start()) {
            Map<Shape, List<Score>> scores = trial.compare(
                    trial.pace().shortened(2.0 / 3, 1),
                    trial.shapesFrom(Shape.LONE, Shape.SPREAD),
                    Library.increments(trial.uri()),
                    new Contender("redisson", () -> RedissonPeer.blocking(inMemory.uri())),
                    new Contender("redisson-fsync", () -> RedissonPeer.blocking(durable.uri())),
                    new Contender("curator", () -> new CuratorPeer(zooKeeper.address())));
            for (var entry : scores.entrySet()) {
                trial.report(entry.getKey().toString(), figures(entry.getKey(), entry.getValue()));
            }
        }
    }

    private static List<Figure> figures(Shape shape, List<Score> scores) {
        double library = scores.get(0).rate();
        var figures = new ArrayList<>(List.of(Figure.of("calls/s", library)));
        for (int peer = 0; peer < NAMES.size(); peer++) {
            double rate = scores.get(peer + 1).rate();
            Figure ratio = Figure.of("ratio to " + NAMES.get(peer), library / rate);
            figures.add(Figure.of(NAMES.get(peer), rate));
            figures.add(peer == 0 && shape == Shape.THREADS ? ratio.atLeast(1) : ratio);
        }
        return figures;
    }
}
