package io.counters.aerospike;

import com.aerospike.client.Record;
import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.Receipts;
import java.util.Map;

/** Everything in a cell's own record, as read at one moment. {@code marks} are those that have not spilled. */
record Head(Cell cell, Receipts receipts, Map<String, Mark> marks, long watermark) {
    static Head decode(String key, Record record) {
        return new Head(
                Layout.cell(key, record),
                Layout.receipts(record),
                Layout.marks(record),
                Layout.integer(record, Layout.WATERMARK));
    }
}
