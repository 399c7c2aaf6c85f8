package io.counters.postgresql;

import io.counters.jdbc.Row;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Applies a batch of plain adds in one statement, which costs the server less than half of what the procedure does. It
 * leaves to the procedure each add that is to be refused, has been seen before, or must prune the receipts.
 */
final class PlainAdds {
    private static final String PLACE = "coalesce(array_position(writers, s.writer), cardinality(writers) + 1)";

    /** Written with {@code ANY}, the join can only probe the index for each add in turn, and so locks in their order. */
    private static final String ADD = """
            UPDATE counters_cells c SET value = value + s.amount, updated_at = greatest(updated_at, s.now),
              writers[%1$s] = s.writer, sequences[%1$s] = s.sequence, befores[%1$s] = value
            FROM (%2$s) s(key, epoch, writer, sequence, now, low, high, amount)
            WHERE c.key = ANY (ARRAY[s.key]) AND format = 1 AND c.epoch = s.epoch AND value BETWEEN s.low AND s.high
              AND (expires_at > s.now) IS NOT FALSE AND cardinality(sequences) = cardinality(writers)
              AND s.sequence > coalesce(sequences[array_position(writers, s.writer)],
                CASE WHEN cardinality(writers) < 500 AND (s.now - 600000) * 1000 <= ALL (sequences) THEN floor END)
            RETURNING c.key, value - s.amount""";

    private static final String ONE = ADD.formatted(PLACE, "VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    private static final String MANY = ADD.formatted(PLACE, "SELECT unnest(?)" + ", unnest(?)".repeat(7));

    /** The columns after the key. */
    private static final List<ToLongFunction<Change>> NUMBERS = List.of(
            Change::epoch,
            Change::writer,
            Change::sequence,
            change -> change.time().toEpochMilli(),
            change -> change.condition().low(),
            change -> change.condition().high(),
            change -> change.effect().amount());

    private PlainAdds() {}

    /** Returns the value before each add that applied, by key. It writes nothing for the others. */
    static Map<String, Long> apply(List<Change> changes, Database database, Deadline deadline) {
        Map<String, Long> befores = new HashMap<>();
        if (changes.stream().allMatch(PlainAdds::takes)) {
            List<Row> rows = changes.size() == 1
                    ? database.writeIfDirect(ONE, deadline, values(changes.get(0)))
                    : database.writeIfDirect(MANY, deadline, columns(changes));
            for (Row row : rows) {
                befores.put(row.withBytesAsText().text(0), row.number(1));
            }
        }
        return befores;
    }

    private static boolean takes(Change change) {
        return Json.isPlain(change)
                && change.condition().attributes().isEmpty()
                && change.effect().attributes().isEmpty();
    }

    private static Object[] values(Change change) {
        return Stream.concat(
                        Stream.<Object>of(Sql.bytes(change.key())),
                        NUMBERS.stream().map(number -> number.applyAsLong(change)))
                .toArray();
    }

    private static Object[] columns(List<Change> changes) {
        Object keys = changes.stream().map(change -> Sql.bytes(change.key())).toArray(byte[][]::new);
        return Stream.concat(
                        Stream.of(keys),
                        NUMBERS.stream()
                                .map(number ->
                                        changes.stream().mapToLong(number).toArray()))
                .toArray();
    }
}
