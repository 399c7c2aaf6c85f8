package io.counters.etcd;

import io.counters.spi.Cell;
import io.counters.support.Damage;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.KeyValue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A cell's etcd keys at one revision.
 *
 * @param base the cell without its stripes
 * @param head the head as stored. Guards compare this text, which has the epoch, because revisions start again when a
 *     cluster is rebuilt
 * @param headCreated the revision that created this incarnation
 */
record StoredCell(
        Cell base,
        ByteSequence head,
        long headCreated,
        long valueRevision,
        Gate gate,
        Floor floor,
        List<Stripe> stripes) {
    /** The highest sequence whose receipt was pruned. */
    record Floor(long sequence, long revision) {}

    static Optional<StoredCell> parse(String key, List<KeyValue> entries) {
        Map<String, KeyValue> parts = new HashMap<>();
        entries.forEach(entry -> parts.put(Keys.partOf(entry), entry));
        if (!parts.containsKey(Keys.HEAD) && !parts.containsKey(Keys.VALUE) && entries.size() < Range.PAGE) {
            return Optional.empty();
        }
        return Optional.of(Damage.named(() -> where(key), () -> parse(key, parts)));
    }

    private static String where(String key) {
        return "cells/" + Keys.escape(key);
    }

    private static StoredCell parse(String key, Map<String, KeyValue> parts) {
        // The head goes first: a newer format may have parts that this one would call damaged.
        KeyValue head = Objects.requireNonNull(parts.remove(Keys.HEAD), Keys.HEAD);
        Cell cell = Values.parseHead(key, Values.text(head));
        KeyValue value = Objects.requireNonNull(parts.remove(Keys.VALUE), Keys.VALUE);
        KeyValue gate = parts.remove(Keys.GATE);
        KeyValue floor = parts.remove(Keys.FLOOR);
        List<Stripe> stripes = new ArrayList<>();
        parts.values().forEach(entry -> stripes.add(Stripe.parse(entry)));
        return new StoredCell(
                cell.withValue(Long.parseLong(Values.text(value))),
                head.getValue(),
                head.getCreateRevision(),
                value.getModRevision(),
                gate == null ? Gate.ABSENT : new Gate(Values.text(gate), gate.getModRevision()),
                floor == null ? new Floor(0, 0) : new Floor(Long.parseLong(Values.text(floor)), floor.getModRevision()),
                stripes);
    }

    /** Returns the cell with its stripes added in. */
    Cell cell() {
        return stripes.isEmpty() ? base : Damage.named(() -> where(base.key()), this::sum);
    }

    private Cell sum() {
        long value = base.value();
        Instant updatedAt = base.updatedAt();
        for (Stripe stripe : stripes) {
            value = Math.addExact(value, stripe.amount());
            updatedAt = stripe.updatedAt().isAfter(updatedAt) ? stripe.updatedAt() : updatedAt;
        }
        return new Cell(
                base.key(), base.epoch(), value, base.attributes(), base.createdAt(), updatedAt, base.expiresAt());
    }

    StoredCell withStripes(List<Stripe> stripes) {
        return new StoredCell(base, head, headCreated, valueRevision, gate, floor, stripes);
    }

    /** Returns what a transaction leaves that writes the whole value and drops the stripes. */
    StoredCell folded(Cell cell, String headText, long revision) {
        Gate single = gate.isSingle() ? gate : new Gate(Gate.SINGLE, revision);
        return new StoredCell(cell, Keys.bytes(headText), headCreated, revision, single, floor, List.of());
    }
}
