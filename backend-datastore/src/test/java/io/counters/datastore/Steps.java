package io.counters.datastore;

import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Deadline;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Short ways to call a store directly. */
final class Steps {
    static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    private static final AtomicLong SEQUENCE = new AtomicLong(NOW.toEpochMilli() * 1_000);

    private Steps() {}

    static Deadline soon() {
        return Deadline.after(Duration.ofSeconds(60));
    }

    static Cell stored(Store store, String key) {
        return store.create(new NewCell(key, 0, Map.of(), NOW, Optional.empty()), soon());
    }

    static long value(Store store, String key) {
        return store.read(Set.of(key), soon()).get(key).value();
    }

    static Change add(Cell cell, long writer, long delta) {
        return add(cell, writer, delta, List.of());
    }

    static Change add(Cell cell, long writer, long delta, List<Mark> marks) {
        Set<String> names = marks.stream().map(Mark::name).collect(Collectors.toSet());
        return new Change(
                cell.key(),
                cell.epoch(),
                writer,
                SEQUENCE.incrementAndGet(),
                NOW,
                new Condition(Long.MIN_VALUE / 2, Long.MAX_VALUE / 2, Map.of(), names),
                new Effect(false, delta, Map.of(), marks, Optional.empty()),
                false);
    }

    static List<Mark> marks(String prefix, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Mark(prefix + i, 1, OptionalLong.empty(), Optional.empty()))
                .toList();
    }
}
