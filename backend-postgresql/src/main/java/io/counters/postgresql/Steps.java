package io.counters.postgresql;

import io.counters.CountersException;
import io.counters.StoreUnavailableException;
import io.counters.jdbc.Row;
import io.counters.jdbc.Rows;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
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
import org.jspecify.annotations.Nullable;

/** Takes the atomic steps of a batch, as {@link RowUpdates} or by the procedure, which commits before it answers. */
record Steps(Database database) {
    private static final String CALL = "CALL counters_apply_1(?::json, ?, NULL)";

    List<ItemResult<Outcome>> take(List<Change> changes, Deadline deadline) {
        // Every batch locks its rows in this order, so none can deadlock with another.
        List<Change> left = new ArrayList<>(changes);
        left.sort(Comparator.comparing(Change::key));
        Map<String, ItemResult<Outcome>> results = new HashMap<>();
        try {
            takeOrPassOver(left, results, deadline);
        } catch (CountersException e) {
            if (results.isEmpty()) {
                throw e;
            }
            left.forEach(change -> results.put(change.key(), new ItemResult.Failed<>(e)));
        }
        return changes.stream().map(change -> results.get(change.key())).toList();
    }

    /** A row that stays locked rolls its request back. That is then sent again, to pass over such rows. */
    private void takeOrPassOver(List<Change> left, Map<String, ItemResult<Outcome>> results, Deadline deadline) {
        try {
            RowUpdates.apply(left, database, deadline)
                    .forEach((key, before) -> results.put(key, new ItemResult.Answered<>(new Outcome.Applied(before))));
            left.removeIf(change -> results.containsKey(change.key()));
            if (!left.isEmpty()) {
                results.putAll(call(left, false, deadline));
            }
        } catch (StoreUnavailableException e) {
            if (left.size() == 1 || !Failures.isLocked(e)) {
                throw e;
            }
            results.putAll(call(left, true, deadline));
        }
    }

    private Map<String, ItemResult<Outcome>> call(List<Change> changes, boolean skipLocked, Deadline deadline) {
        Row reply = database.call(CALL, deadline, Json.changes(changes), skipLocked);
        String[] answers = reply.text(0).split(";", -1);
        Map<String, ItemResult<Outcome>> results = new HashMap<>();
        for (int i = 0; i < changes.size(); i++) {
            Change change = changes.get(i);
            String answer = answers[i];
            results.put(change.key(), ItemResult.of(() -> outcome(change, answer)));
        }
        return results;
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
