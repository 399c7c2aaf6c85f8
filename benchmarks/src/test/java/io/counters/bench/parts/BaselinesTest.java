package io.counters.bench.parts;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.bench.clients.Backend;
import io.counters.bench.load.Score;
import io.counters.bench.load.Shape;
import io.counters.bench.report.Figure;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BaselinesTest {
    private static final Score LIBRARY = new Score(1_000, 20, 0.2);
    private static final Score BASELINE = new Score(100, 100, 1);

    @Test
    void contendedEtcdIsJudgedOnRateTailAndFairness() {
        assertThat(misses(Backend.ETCD, Shape.MIXED)).containsExactly("ratio", "p99 ratio", "slowest client's share");
    }

    @Test
    void theTailCountsOnlyOnContendedEtcdAndFairnessOnlyBetweenClients() {
        assertThat(misses(Backend.ETCD, Shape.LONE)).isEmpty();
        assertThat(misses(Backend.HBASE, Shape.THREADS)).isEmpty();
    }

    @Test
    void redisIsJudgedOnlyWhereItIsDurable() {
        assertThat(Baselines.judged(Backend.REDIS, Shape.MIXED, BASELINE, LIBRARY))
                .anyMatch(Figure::misses);
        assertThat(Baselines.judged(Backend.REDIS_IN_MEMORY, Shape.MIXED, BASELINE, LIBRARY))
                .isNotEmpty()
                .allMatch(figure -> figure.least() == null && figure.most() == null);
    }

    @Test
    void onlyOnDatastoreAreTheManyCountersMadeAfterTheHotOneIsMeasured() {
        Set<Shape> shapes = Set.of(Shape.SPREAD, Shape.MIXED);

        assertThat(Baselines.passes(Backend.DATASTORE, shapes))
                .containsExactly(Set.of(Shape.MIXED), Set.of(Shape.SPREAD));
        assertThat(Baselines.passes(Backend.HBASE, shapes)).containsExactly(shapes);
    }

    private static Stream<String> misses(Backend store, Shape shape) {
        return Baselines.judged(store, shape, LIBRARY, BASELINE).stream()
                .filter(Figure::misses)
                .map(Figure::name);
    }
}
