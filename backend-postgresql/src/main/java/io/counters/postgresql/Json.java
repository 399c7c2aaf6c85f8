package io.counters.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import io.counters.spi.StoredFormat;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Writes the arguments of the statements that take many records. Users' text is escaped to ASCII without quotes. */
final class Json {
    private final StringBuilder text = new StringBuilder(256);

    private Json() {}

    static String changes(Collection<Change> changes) {
        return array(changes, Json::change);
    }

    static String cells(Collection<Cell> cells) {
        return array(
                cells,
                cell -> new Json()
                        .put("key", bytea(cell.key()))
                        .put("format", StoredFormat.VERSION)
                        .put("epoch", cell.epoch())
                        .put("value", cell.value())
                        .put("attributes", attributes(cell.attributes()))
                        .put("created_at", cell.createdAt().toEpochMilli())
                        .put("updated_at", cell.updatedAt().toEpochMilli())
                        .time("expires_at", cell.expiresAt()));
    }

    /** Returns whether it has no marks, expiry or notice to see to, and is no fence. */
    static boolean needsOnlyItsRow(Change change) {
        return !change.fence()
                && change.effect().expiresAt().isEmpty()
                && change.condition().absentMarks().isEmpty()
                && Notices.of(change.key()).isEmpty();
    }

    private static Json change(Change change) {
        Condition condition = change.fence() ? Condition.NONE : change.condition();
        Effect effect = change.fence() ? Effect.NONE : change.effect();
        Optional<String> notice = change.fence() ? Optional.empty() : Notices.of(change.key());
        String kind =
                change.fence() ? "fence" : effect.assigns() ? "assign" : needsOnlyItsRow(change) ? "plain" : "add";
        Json json = new Json()
                .put("key", bytea(change.key()))
                .put("epoch", change.epoch())
                .put("writer", change.writer())
                .put("sequence", change.sequence())
                .put("now", change.time().toEpochMilli())
                .put("low", condition.low())
                .put("high", condition.high())
                .put("amount", effect.amount())
                .put("kind", quoted(kind))
                .time("expiry", effect.expiresAt());
        if (!condition.attributes().isEmpty()) {
            json.put("expected", attributes(condition.attributes()));
            json.put("blank", blanks(condition.attributes()));
        }
        if (!effect.attributes().isEmpty()) {
            json.put("written", attributes(effect.attributes()));
        }
        if (!condition.absentMarks().isEmpty()) {
            json.put("absent", array(condition.absentMarks(), Json::bytea));
            json.put("marks", array(effect.marks(), Json::mark));
        }
        notice.ifPresent(payload -> json.put("notice", quoted(payload)));
        return json;
    }

    private static Json mark(Mark mark) {
        Json json = new Json().put("name", bytea(mark.name())).put("delta", mark.delta());
        mark.result().ifPresent(result -> json.put("result", result));
        return json.time("expires_at", mark.expiresAt());
    }

    /** They are URL-encoded, since {@code jsonb} holds no NUL. */
    static String attributes(Map<String, String> attributes) {
        return attributes(attributes, Function.identity());
    }

    /** Returns these attributes as empty, which is what the absent ones among them count as. */
    static String blanks(Map<String, String> attributes) {
        return attributes(attributes, expected -> "");
    }

    private static String attributes(Map<String, String> attributes, Function<String, String> value) {
        Json json = new Json();
        attributes.forEach((name, text) ->
                json.put(URLEncoder.encode(name, UTF_8), quoted(URLEncoder.encode(value.apply(text), UTF_8))));
        return json.toString();
    }

    /** Uses the escape format, which leaves a key legible in the server's log. */
    private static String bytea(String text) {
        StringBuilder escaped = new StringBuilder();
        for (byte each : text.getBytes(UTF_8)) {
            if (each >= ' ' && each != '"' && each != '\\') {
                escaped.append((char) each);
            } else {
                escaped.append("\\\\")
                        .append(each >> 6 & 3)
                        .append(each >> 3 & 7)
                        .append(each & 7);
            }
        }
        return quoted(escaped.toString());
    }

    private static String quoted(String escaped) {
        return '"' + escaped + '"';
    }

    private static <T> String array(Collection<T> items, Function<T, Object> element) {
        return items.stream().map(element).map(Object::toString).collect(joining(",", "[", "]"));
    }

    private Json time(String name, Optional<Instant> time) {
        return time.isPresent() ? put(name, time.get().toEpochMilli()) : this;
    }

    private Json put(String name, Object json) {
        text.append(text.isEmpty() ? "\"" : ",\"").append(name).append("\":").append(json);
        return this;
    }

    @Override
    public String toString() {
        return "{" + text + "}";
    }
}
