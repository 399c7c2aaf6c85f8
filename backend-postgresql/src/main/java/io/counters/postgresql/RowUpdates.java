package io.counters.postgresql;

import io.counters.jdbc.Row;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Applies changes that need nothing but their rows in one statement, which costs the server less than half of what the
 * procedure does. It leaves to the procedure each that is to be refused, has been seen before, or must prune the
 * receipts.
 *
 * @param numbers the columns after the key
 * @param texts the columns after those
 */
record RowUpdates(String one, String many, List<ToLongFunction<Change>> numbers, List<Function<Change, String>> texts) {
    private static final String PLACE = "coalesce(array_position(writers, s.writer), cardinality(writers) + 1)";

    /** Written with {@code ANY}, the join can only probe the index for each change in turn, so it locks in their order. */
    private static final String UPDATE = """
            UPDATE counters_cells c SET %3$s, updated_at = greatest(updated_at, s.now),
              writers[%1$s] = s.writer, sequences[%1$s] = s.sequence, befores[%1$s] = value
            FROM (%2$s) s(key, epoch, writer, sequence, now, low, high, amount%4$s)
            WHERE c.key = ANY (ARRAY[s.key]) AND format = 1 AND c.epoch = s.epoch AND value BETWEEN s.low AND s.high%5$s
              AND (expires_at > s.now) IS NOT FALSE
              AND cardinality(sequences) = cardinality(writers) AND cardinality(befores) = cardinality(writers)
              AND s.sequence > coalesce(sequences[array_position(writers, s.writer)],
                CASE WHEN cardinality(writers) < 500 AND (s.now - 600000) * 1000 <= ALL (sequences) THEN floor END)
            RETURNING c.key, befores[array_position(writers, s.writer)]""";

    private static final List<ToLongFunction<Change>> NUMBERS = List.of(
            Change::epoch,
            Change::writer,
            Change::sequence,
            change -> change.time().toEpochMilli(),
            change -> change.condition().low(),
            change -> change.condition().high(),
            change -> change.effect().amount());

    /** Takes only adds that name no attribute, and is the cheaper. */
    private static final RowUpdates ADDS = of("value = value + s.amount", "", "", NUMBERS, List.of());

    private static final RowUpdates ANY = of(
            "value = value * s.kept + s.amount, attributes = attributes || s.written::jsonb",
            ", kept, blank, expected, written",
            " AND s.blank::jsonb || attributes @> s.expected::jsonb",
            Stream.concat(NUMBERS.stream(), Stream.<ToLongFunction<Change>>of(RowUpdates::kept))
                    .toList(),
            List.of(
                    change -> Json.blanks(change.condition().attributes()),
                    change -> Json.attributes(change.condition().attributes()),
                    change -> Json.attributes(change.effect().attributes())));

    private static RowUpdates of(
            String effect,
            String moreColumns,
            String moreConditions,
            List<ToLongFunction<Change>> numbers,
            List<Function<Change, String>> texts) {
        // In its simple query mode the driver does not say an array's type.
        String arrays = "SELECT unnest(?::bytea[])"
                + ", unnest(?::bigint[])".repeat(numbers.size())
                + ", unnest(?::text[])".repeat(texts.size());
        Function<String, String> from = rows -> UPDATE.formatted(PLACE, rows, effect, moreColumns, moreConditions);
        return new RowUpdates(
                from.apply("VALUES (?" + ", ?".repeat(numbers.size() + texts.size()) + ")"),
                from.apply(arrays),
                numbers,
                texts);
    }

    /** Returns what the old value is multiplied by. */
    private static long kept(Change change) {
        return change.effect().assigns() ? 0 : 1;
    }

    /** Returns the value before each change that applied, by key. It writes nothing for the others. */
    static Map<String, Long> apply(List<Change> changes, Database database, Deadline deadline) {
        Map<String, Long> befores = new HashMap<>();
        if (changes.stream().allMatch(Json::needsOnlyItsRow)) {
            RowUpdates updates = changes.stream().allMatch(RowUpdates::isBareAdd) ? ADDS : ANY;
            List<Row> rows = changes.size() == 1
                    ? database.writeIfDirect(updates.one, deadline, updates.values(changes.get(0)))
                    : database.writeIfDirect(updates.many, deadline, updates.columns(changes));
            for (Row row : rows) {
                befores.put(row.withBytesAsText().text(0), row.number(1));
            }
        }
        return befores;
    }

    private static boolean isBareAdd(Change change) {
        return !change.effect().assigns()
                && change.condition().attributes().isEmpty()
                && change.effect().attributes().isEmpty();
    }

    private Object[] values(Change change) {
        List<Object> values = new ArrayList<>();
        values.add(Sql.bytes(change.key()));
        numbers.forEach(number -> values.add(number.applyAsLong(change)));
        texts.forEach(text -> values.add(text.apply(change)));
        return values.toArray();
    }

    private Object[] columns(List<Change> changes) {
        List<Object> columns = new ArrayList<>();
        columns.add(changes.stream().map(change -> Sql.bytes(change.key())).toArray(byte[][]::new));
        numbers.forEach(number -> columns.add(changes.stream().mapToLong(number).toArray()));
        texts.forEach(text -> columns.add(changes.stream().map(text).toArray(String[]::new)));
        return columns.toArray();
    }
}
