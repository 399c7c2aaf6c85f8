package io.counters.etcd;

import io.counters.spi.Receipt;
import io.counters.spi.StoredFormat;
import io.counters.support.Damage;
import io.counters.support.FieldEncoding;
import io.etcd.jetcd.KeyValue;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A writer's latest change to a cell. A fence's receipt has neither number.
 *
 * @param before the value before the change, if the writer knew it when it wrote
 * @param added what it added to a stripe instead; the value is then the cell's at {@code revision}
 */
record StoredReceipt(long sequence, OptionalLong before, OptionalLong added, long revision) {
    /** Stands for a writer that has no receipt. */
    static final StoredReceipt ABSENT = new StoredReceipt(0, OptionalLong.empty(), OptionalLong.empty(), 0);

    static StoredReceipt parse(KeyValue entry) {
        return Damage.named(() -> Keys.shown(entry), () -> {
            Map<String, String> fields = StoredFormat.parseFields(Values.text(entry));
            return new StoredReceipt(
                    FieldEncoding.number(fields, "sequence"),
                    FieldEncoding.optionalNumber(fields, "before"),
                    FieldEncoding.optionalNumber(fields, "added"),
                    entry.getModRevision());
        });
    }

    String text() {
        return "sequence=" + sequence + optionalText("before", before) + optionalText("added", added);
    }

    private static String optionalText(String name, OptionalLong number) {
        return number.isPresent() ? "&" + name + "=" + number.getAsLong() : "";
    }

    boolean exists() {
        return revision != 0;
    }

    StoredReceipt at(long revision) {
        return new StoredReceipt(sequence, before, added, revision);
    }

    /** The result looks void for an add to a stripe, which only {@link ReceiptLog#settle} can answer. */
    Receipt receipt() {
        return new Receipt(sequence, before);
    }
}
