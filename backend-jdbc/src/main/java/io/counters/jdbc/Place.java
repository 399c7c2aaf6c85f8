package io.counters.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.support.Cursors;
import java.nio.ByteBuffer;
import java.util.List;

/** Where a page of marks starts, in the order of their primary key. The key and the name are UTF-8. */
@SuppressWarnings("ArrayRecordComponent") // Places are never compared.
public record Place(byte[] key, long epoch, byte[] name) {
    static Place first(byte[] key) {
        return new Place(key, Long.MIN_VALUE, new byte[0]);
    }

    static Place of(String key, long epoch, String name) {
        return new Place(key.getBytes(UTF_8), epoch, name.getBytes(UTF_8));
    }

    /** A cursor cannot hold a damaged epoch or name, so after such a row the scan goes on at the next key. */
    static Place after(Row mark) {
        return mark.isNumber(1) && mark.isText(2)
                ? new Place(mark.bytes(0), mark.number(1), Cursors.after(mark.bytes(2)))
                : first(Cursors.after(mark.bytes(0)));
    }

    static Place ofCursor(String cursor) {
        List<byte[]> parts = Cursors.parts(cursor);
        return new Place(parts.get(0), ByteBuffer.wrap(parts.get(1)).getLong(), parts.get(2));
    }

    String cursor() {
        return Cursors.of(key, ByteBuffer.allocate(Long.BYTES).putLong(epoch).array(), name);
    }
}
