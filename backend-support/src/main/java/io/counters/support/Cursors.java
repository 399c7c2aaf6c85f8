package io.counters.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Pages through a store that keeps its keys in the order of their bytes. */
public final class Cursors {
    private Cursors() {}

    /** Returns the cursor after the last row of a full page, or empty for a short page, which is the last. */
    public static <R> Optional<String> next(List<R> rows, int limit, Function<R, String> cursorAfter) {
        return rows.size() < limit ? Optional.empty() : Optional.of(cursorAfter.apply(rows.get(rows.size() - 1)));
    }

    /** Returns a cursor that holds these parts of a key. It is ASCII, though a foreign key need not be text. */
    public static String of(byte[]... parts) {
        return Arrays.stream(parts).map(HexFormat.of()::formatHex).collect(Collectors.joining(":"));
    }

    /** Returns the parts that {@link #of} was given. */
    public static List<byte[]> parts(String cursor) {
        return Arrays.stream(cursor.split(":", -1))
                .map(HexFormat.of()::parseHex)
                .toList();
    }

    /** Returns the least key above this one. */
    public static byte[] after(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }

    /** Returns a bound above the UTF-8 of every text with this prefix, and below that of every later text. */
    public static byte[] endOf(String prefix) {
        byte[] end = after(prefix.getBytes(UTF_8));
        end[end.length - 1] = (byte) 0xff;
        return end;
    }
}
