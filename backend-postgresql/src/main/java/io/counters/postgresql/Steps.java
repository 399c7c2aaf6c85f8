package io.counters.postgresql;

import io.counters.StoreUnavailableException;
import io.counters.jdbc.Row;
import io.counters.jdbc.Rows;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Deadline;
import io.counters.spi.Effect;
import io.counters.spi.ItemResult;
import io.counters.spi.Outcome;
import io.counters.spi.StoredFormat;
import io.counters.support.Damage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes the atomic steps of a batch in one call of the procedure, which commits before it answers. */
record Steps(Database database) {
    private static final String CALL = "CALL counters_apply_1(?::json, ?, NULL)";

    /** The procedure's first statement, which by itself costs the server less than half as much. */
    private static final String ADD = "UPDATE counters_cells SET value = value + s.amount,"
            + " updated_at = greatest(updated_at, s.now), sequences[array_position(writers, s.writer)] = s.sequence,"
            + " befores[array_position(writers, s.writer)] = value"
            + " FROM (VALUES (?, ?, ?, ?)) s(writer, sequence, now, amount)"
            + " WHERE key = ? AND format = 1 AND epoch = ? AND sequences[array_position(writers, s.writer)] < s.sequence"
            + " AND value BETWEEN ? AND ? AND (expires_at > s.now) IS NOT FALSE RETURNING value - s.amount";

    List<ItemResult<Outcome>> take(List<Change> changes, Deadline deadline) {
        Optional<Outcome> added = changes.size() == 1 ? tryAdd(changes.get(0), deadline) : Optional.empty();
        if (added.isPresent()) {
            return List.of(new ItemResult.Answered<>(added.get()));
        }
        // Every batch locks its rows in this order, so none can deadlock with another.
        List<Change> sorted =
                changes.stream().sorted(Comparator.comparing(Change::key)).toList();
        String[] answers = call(sorted, deadline).split(";", -1);
        Map<String, String> byKey = new HashMap<>();
        for (int i = 0; i < sorted.size(); i++) {
            byKey.put(sorted.get(i).key(), answers[i]);
        }
        return changes.stream()
                .map(change -> ItemResult.of(() -> outcome(change, byKey.getOrDefault(change.key(), ""))))
                .toList();
    }

    /** Applies a lone add of a writer that the cell knows. In any other case it writes nothing, and gives no answer. */
    private Optional<Outcome> tryAdd(Change change, Deadline deadline) {
        Condition condition = change.condition();
        Effect effect = change.effect();
        if (!Json.isPlain(change)
                || !condition.attributes().isEmpty()
                || !effect.attributes().isEmpty()) {
            return Optional.empty();
        }
        List<Row> before = database.writeIfDirect(
                ADD,
                deadline,
                change.writer(),
                change.sequence(),
                change.time().toEpochMilli(),
                effect.amount(),
                Sql.bytes(change.key()),
                change.epoch(),
                condition.low(),
                condition.high());
        return before.stream().findAny().map(row -> new Outcome.Applied(row.number(0)));
    }

    /** A row that stays locked rolls the batch back. It is then sent again, to pass over such rows. */
    private String call(List<Change> changes, Deadline deadline) {
        String json = Json.changes(changes);
        try {
            return database.call(CALL, deadline, json, false).text(0);
        } catch (StoreUnavailableException e) {
            if (changes.size() == 1 || !Failures.isLocked(e)) {
                throw e;
            }
            return database.call(CALL, deadline, json, true).text(0);
        }
    }

    private static Outcome outcome(Change change, String answer) {
        String[] words = answer.split(" ", -1);
        return switch (words[0]) {
            case "applied" -> new Outcome.Applied(Long.parseLong(words[1]));
            case "voided" -> new Outcome.Voided();
            case "gone" -> new Outcome.Gone();
            case "forgotten" -> new Outcome.Forgotten(Long.parseLong(words[1]));
            case "refused" -> refused(change, words);
            case "locked" -> throw new StoreUnavailableException(Failures.LOCKED);
            case "damaged" ->
                Rows.inCell(new Row(change.key()), () -> {
                    StoredFormat.check(Long.parseLong(words[1]));
                    throw Damage.rejection("its receipts do not line up");
                });
            default -> throw new IllegalStateException("counters_apply_1 is not as this library made it");
        };
    }

    /** The words are the cell's value, attributes and three times, and then four for each mark. */
    private static Outcome refused(Change change, String[] words) {
        List<Row> marks = new ArrayList<>();
        for (int i = 6; i < words.length; i += 4) {
            byte[] name = HexFormat.of().parseHex(words[i]);
            marks.add(new Row(change.key(), change.epoch(), name, at(words, i + 1), at(words, i + 2), at(words, i + 3))
                    .withBytesAsText());
        }
        Row cell = new Row(
                change.key(),
                StoredFormat.VERSION,
                change.epoch(),
                at(words, 1),
                words[2],
                at(words, 3),
                at(words, 4),
                at(words, 5));
        return new Outcome.Refused(Rows.snapshot(cell, marks));
    }

    private static @Nullable Long at(String[] words, int index) {
        return words[index].isEmpty() ? null : Long.valueOf(words[index]);
    }
}
