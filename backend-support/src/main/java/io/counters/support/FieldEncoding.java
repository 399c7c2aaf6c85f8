package io.counters.support;

import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.StoredFormat;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Cells and marks as named texts, for a store's own maps or for {@link StoredFormat#fieldsText}. Decoding ignores other
 * fields, and throws as {@link StoredFormat#decode} does.
 *
 * @param attributePrefix starts the field of each attribute, and no other field
 * @param timeText writes a time
 * @param parseTime reads it back
 */
public record FieldEncoding(
        String attributePrefix, Function<Instant, String> timeText, Function<String, Instant> parseTime) {

    /**
     * Returns a new map of all but the cell's key and value, in the order {@code format}, {@code epoch},
     * {@code created}, {@code updated}, any {@code expires}, and the attributes by name.
     */
    public Map<String, String> fields(Cell cell) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("format", Integer.toString(StoredFormat.VERSION));
        fields.put("epoch", Long.toString(cell.epoch()));
        fields.put("created", timeText.apply(cell.createdAt()));
        fields.put("updated", timeText.apply(cell.updatedAt()));
        cell.expiresAt().ifPresent(at -> fields.put("expires", timeText.apply(at)));
        new TreeMap<>(cell.attributes()).forEach((name, text) -> fields.put(attributePrefix + name, text));
        return fields;
    }

    /** Returns a new map of all but the mark's name: {@code delta}, any {@code result} and any {@code expires}. */
    public Map<String, String> fields(Mark mark) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("delta", Long.toString(mark.delta()));
        mark.result().ifPresent(result -> fields.put("result", Long.toString(result)));
        mark.expiresAt().ifPresent(at -> fields.put("expires", timeText.apply(at)));
        return fields;
    }

    /** Reads a cell, with the value 0. Call it first, so that a newer format is not taken for damage. */
    public Cell cell(String key, Map<String, String> fields) {
        return StoredFormat.decode(() -> {
            StoredFormat.check(number(fields, "format"));
            Map<String, String> attributes = new HashMap<>();
            fields.forEach((name, text) -> {
                if (name.startsWith(attributePrefix)) {
                    attributes.put(name.substring(attributePrefix.length()), text);
                }
            });
            return new Cell(
                    key,
                    number(fields, "epoch"),
                    0,
                    attributes,
                    parseTime.apply(field(fields, "created")),
                    parseTime.apply(field(fields, "updated")),
                    expiry(fields));
        });
    }

    /** Reads a mark. */
    public Mark mark(String name, Map<String, String> fields) {
        return StoredFormat.decode(
                () -> new Mark(name, number(fields, "delta"), optionalNumber(fields, "result"), expiry(fields)));
    }

    /** Reads a field that must be a number. */
    public static long number(Map<String, String> fields, String name) {
        return StoredFormat.decode(() -> Long.parseLong(field(fields, name)));
    }

    /** Reads a field that must be a number if it is there. */
    public static OptionalLong optionalNumber(Map<String, String> fields, String name) {
        return fields.containsKey(name) ? OptionalLong.of(number(fields, name)) : OptionalLong.empty();
    }

    private static String field(Map<String, String> fields, String name) {
        return Objects.requireNonNull(fields.get(name), name);
    }

    private Optional<Instant> expiry(Map<String, String> fields) {
        return Optional.ofNullable(fields.get("expires")).map(parseTime);
    }
}
