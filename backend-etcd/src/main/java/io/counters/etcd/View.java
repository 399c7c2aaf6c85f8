package io.counters.etcd;

import io.counters.spi.CellRecord;
import io.counters.spi.Change;
import io.counters.spi.Mark;
import io.counters.spi.Receipts;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.kv.GetResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that decides one change: the cell, its writer's receipt and the marks that it names. A view may be stale, or
 * assume that marks are absent, because a write made from it is guarded by all of it.
 */
record View(StoredCell stored, StoredReceipt receipt, Map<String, KeyValue> marks) {
    View(StoredCell stored, StoredReceipt receipt) {
        this(stored, receipt, Map.of());
    }

    /** Returns the reads that {@link #parse} takes. */
    static List<Range> ranges(Keys keys, Change change) {
        List<Range> ranges = new ArrayList<>();
        ranges.add(keys.cell(change.key()));
        ranges.add(Range.of(keys.receipt(change.key(), change.epoch(), change.writer())));
        for (String name : change.condition().absentMarks()) {
            ranges.add(Range.of(keys.mark(change.key(), change.epoch(), name)));
        }
        return ranges;
    }

    /** Returns empty if the change's incarnation is gone. */
    static Optional<View> parse(Change change, List<GetResponse> found) {
        return StoredCell.parse(change.key(), found.get(0).getKvs())
                .filter(stored -> stored.base().epoch() == change.epoch())
                .map(stored -> {
                    List<KeyValue> receipt = found.get(1).getKvs();
                    Map<String, KeyValue> marks = new HashMap<>();
                    found.subList(2, found.size())
                            .forEach(mark -> mark.getKvs().forEach(entry -> marks.put(Keys.markNameOf(entry), entry)));
                    return new View(
                            stored,
                            receipt.isEmpty() ? StoredReceipt.ABSENT : StoredReceipt.parse(receipt.get(0)),
                            marks);
                });
    }

    CellRecord.Step step(Change change) {
        Receipts receipts = new Receipts(
                receipt.exists() ? Map.of(change.writer(), receipt.receipt()) : Map.of(),
                stored.floor().sequence());
        Map<String, Mark> parsed = new HashMap<>();
        marks.forEach((name, entry) -> parsed.put(name, Values.mark(entry)));
        return new CellRecord(stored.cell(), receipts).step(change, parsed);
    }

    /** Returns whether this very change, or its fence, has left a receipt. */
    boolean hasSeen(Change change) {
        return receipt.exists() && receipt.sequence() == change.sequence();
    }

    long markRevision(String name) {
        KeyValue mark = marks.get(name);
        return mark == null ? 0 : mark.getModRevision();
    }
}
