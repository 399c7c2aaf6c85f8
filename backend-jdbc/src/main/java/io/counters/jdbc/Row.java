package io.counters.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A row's columns, counted from zero. Unlike JDBC's getters, which read any text as 0, these throw on a wrong type. */
public final class Row {
    private final @Nullable Object[] columns;

    /** Takes the columns as {@link java.sql.ResultSet#getObject(int)} gives them. */
    public Row(@Nullable Object... columns) {
        this.columns = columns;
    }

    /** Returns the columns from this one on. */
    public Row from(int column) {
        return new Row(Arrays.copyOfRange(columns, column, columns.length));
    }

    /** Returns this row with a text in place of each binary column that is well-formed UTF-8. */
    public Row withBytesAsText() {
        @Nullable Object[] decoded = columns.clone();
        for (int i = 0; i < decoded.length; i++) {
            if (decoded[i] instanceof byte[] bytes) {
                String text = new String(bytes, UTF_8);
                decoded[i] = Arrays.equals(text.getBytes(UTF_8), bytes) ? text : bytes;
            }
        }
        return new Row(decoded);
    }

    boolean isNumber(int column) {
        return columns[column] instanceof Integer || columns[column] instanceof Long;
    }

    /** Returns whether the column is a text. */
    public boolean isText(int column) {
        return columns[column] instanceof String;
    }

    /** Returns a boolean. */
    public boolean flag(int column) {
        return (Boolean) requireNonNull(columns[column]);
    }

    /** Returns a whole number. */
    public long number(int column) {
        return columns[column] instanceof Integer small ? small.longValue() : (Long) requireNonNull(columns[column]);
    }

    /** Returns a text. */
    public String text(int column) {
        return (String) requireNonNull(columns[column]);
    }

    OptionalLong optionalNumber(int column) {
        return columns[column] == null ? OptionalLong.empty() : OptionalLong.of(number(column));
    }

    byte[] bytes(int column) {
        return columns[column] instanceof byte[] bytes ? bytes : text(column).getBytes(UTF_8);
    }

    /** Returns a text or bytes as well as a message can show them. */
    String label(int column) {
        return columns[column] instanceof byte[] bytes ? new String(bytes, UTF_8) : text(column);
    }

    Instant time(int column) {
        return isNumber(column) ? Instant.ofEpochMilli(number(column)) : Instant.parse(text(column));
    }

    Optional<Instant> optionalTime(int column) {
        return columns[column] == null ? Optional.empty() : Optional.of(time(column));
    }
}
