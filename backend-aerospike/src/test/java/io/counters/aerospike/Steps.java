package io.counters.aerospike;

import static io.counters.aerospike.TestCluster.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Requests of one writer, for the tests that call the store directly. */
final class Steps {
    static final Instant NOW = Instant.parse("2026-12-25T12:00:00Z");

    private static final AtomicLong sequence = new AtomicLong(NOW.toEpochMilli() * 1_000);

    private Steps() {}

    static NewCell zero(String key) {
        return new NewCell(key, 0, Map.of(), NOW, Optional.empty());
    }

    static Mark task(String name) {
        return new Mark(name, 1, OptionalLong.empty(), Optional.empty());
    }

    static Change increment(Cell cell, Mark... marks) {
        return increment(cell, NOW, List.of(marks));
    }

    static Change increment(Cell cell, Instant time, List<Mark> marks) {
        Set<String> names = Set.copyOf(marks.stream().map(Mark::name).toList());
        var effect = new Effect(false, 1, Map.of(), marks, Optional.empty());
        var condition = new Condition(0, Integer.MAX_VALUE, Map.of(), names);
        return new Change(cell.key(), cell.epoch(), 0, sequence.incrementAndGet(), time, condition, effect, false);
    }

    /** Writes the tasks PREFIX0 to PREFIX299, so that the head is full and the next task spills it. */
    static void fillHead(Store store, Cell cell, String prefix) {
        for (int from = 0; from < 300; from += 100) {
            List<Mark> tasks = IntStream.range(from, from + 100)
                    .mapToObj(i -> task(prefix + i))
                    .toList();
            assertThat(store.apply(increment(cell, NOW, tasks), soon())).isInstanceOf(Outcome.Applied.class);
        }
    }
}
