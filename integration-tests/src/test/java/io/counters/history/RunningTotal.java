package io.counters.history;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The total of timed amounts, up to any instant. */
final class RunningTotal {
    private final NavigableMap<Long, Long> totals = new TreeMap<>(Map.of(Long.MIN_VALUE, 0L));

    RunningTotal(Stream<Operation> operations, ToLongFunction<Operation> time, ToLongFunction<Operation> amount) {
        operations.forEach(each -> totals.merge(time.applyAsLong(each), amount.applyAsLong(each), Long::sum));
        long total = 0;
        for (Map.Entry<Long, Long> entry : totals.entrySet()) {
            total += entry.getValue();
            entry.setValue(total);
        }
    }

    long through(long time) {
        return totals.floorEntry(time).getValue();
    }

    long before(long time) {
        return time == Long.MIN_VALUE ? 0 : through(time - 1);
    }

    /** The instants after {@code from} and up to {@code to} at which the total changes. */
    Stream<Long> steps(long from, long to) {
        return totals.subMap(from, false, to, true).keySet().stream();
    }
}
