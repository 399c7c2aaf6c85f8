package io.counters.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The SQL that the store's transactions share with the application's. */
final class Sql {
    /** Attributes are URL-encoded, so without JSON's punctuation they read as a URL's query. */
    static final String CELL =
            "key, format, epoch, value, translate(attributes::text, ':,{}\" ', '=&'), created_at, updated_at, expires_at";

    static final String MARK = "key, epoch, name, delta, result, expires_at";

    private static final String COLUMNS = "key, format, epoch, value, attributes, created_at, updated_at, expires_at";

    /** Takes {@link Json#cells}. */
    static final String GIVEN_CELLS =
            "SELECT " + COLUMNS + " FROM json_populate_recordset(NULL::counters_cells, ?::json)";

    /** Takes {@link Json#cells}, and gives the epochs of those that were absent. */
    static final String CREATE =
            "INSERT INTO counters_cells (" + COLUMNS + ") " + GIVEN_CELLS + " ON CONFLICT DO NOTHING RETURNING epoch";

    static final String HAS_CELLS = "to_regclass('counters_cells') IS NOT NULL";

    private Sql() {}

    /** Returns what creates the tables. Without the lock, all but one of the clients that race to do so would fail. */
    static String schema() {
        try (InputStream script = requireNonNull(Sql.class.getResourceAsStream("schema.sql"))) {
            return "SELECT count(pg_advisory_xact_lock(hashtext('counters_cells')));\n"
                    + new String(script.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
