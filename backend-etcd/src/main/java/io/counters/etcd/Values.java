package io.counters.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.StoredFormat;
import io.counters.support.Damage;
import io.counters.support.FieldEncoding;
import io.etcd.jetcd.KeyValue;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Map;
import java.util.StringJoiner;

/** The texts of heads, marks and times. */
final class Values {
    private static final FieldEncoding FIELDS = new FieldEncoding("attribute.", Values::timeText, Values::parseTime);
    private static final int NANO_DIGITS = 9;

    private Values() {}

    /** Writes all of a cell but its key and value. */
    static String headText(Cell cell) {
        return inOrder(FIELDS.fields(cell));
    }

    /** Returns the cell with the value 0. */
    static Cell parseHead(String key, String text) {
        return FIELDS.cell(key, StoredFormat.parseFields(text));
    }

    static String markText(Mark mark) {
        return inOrder(FIELDS.fields(mark));
    }

    static Mark parseMark(String name, String text) {
        return FIELDS.mark(name, StoredFormat.parseFields(text));
    }

    static Mark mark(KeyValue entry) {
        return Damage.named(() -> Keys.shown(entry), () -> parseMark(Keys.markNameOf(entry), text(entry)));
    }

    /** Drops the line end that a value gets when it is piped into etcdctl. */
    static String text(KeyValue entry) {
        return entry.getValue().toString(UTF_8).strip();
    }

    /** Seconds since 1970 with a fraction: exact, understood by date(1), and cheap enough to parse for each stripe. */
    static String timeText(Instant time) {
        return time.getEpochSecond() + "."
                + Integer.toString(1_000_000_000 + time.getNano()).substring(1);
    }

    static Instant parseTime(String text) {
        int point = text.length() - NANO_DIGITS - 1;
        if (text.charAt(point) != '.') {
            throw new IllegalArgumentException("a time has nine decimals");
        }
        return Instant.ofEpochSecond(
                Long.parseLong(text, 0, point, 10), Long.parseLong(text, point + 1, text.length(), 10));
    }

    private static String inOrder(Map<String, String> fields) {
        StringJoiner text = new StringJoiner("&");
        fields.forEach(
                (name, value) -> text.add(URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8)));
        return text.toString();
    }
}
