package io.counters.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.spi.StoredFormat;
import io.counters.support.Damage;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.KeyValue;
import java.net.URLDecoder;
import java.util.HexFormat;
import java.util.stream.Collectors;

/**
 * Where things are in etcd. A cell's parts are neighbours, so one range reads them all; its marks and receipts, which
 * can be many, lie elsewhere.
 *
 * <pre>
 * PREFIX cells/KEY#head, #value, #gate, #floor, #stripe/N
 * PREFIX records/KEY#EPOCH/mark/NAME, /receipt/WRITER
 * </pre>
 */
record Keys(String prefix) {
    static final String DEFAULT_PREFIX = "/counters/";

    static final String HEAD = "head";
    static final String VALUE = "value";
    static final String GATE = "gate";
    static final String FLOOR = "floor";
    static final String STRIPE = "stripe/";
    static final String MARK = "mark/";
    private static final String RECEIPT = "receipt/";

    /** The cell that a mark or receipt belongs to, and its path below that. */
    record Owner(String key, long epoch, String path) {}

    static Keys under(String prefix) {
        String clean = prefix.strip();
        if (clean.isEmpty() || clean.length() > 200 || clean.chars().anyMatch(Keys::isSpecial)) {
            throw new IllegalArgumentException(
                    "An etcd prefix such as /counters/ has 1 to 200 characters, and no control character, # or %");
        }
        return new Keys(clean.endsWith("/") ? clean : clean + "/");
    }

    Range cells(String keyPrefix) {
        return Range.under(prefix + "cells/" + escape(keyPrefix));
    }

    Range cell(String key) {
        return Range.under(cellStart(key));
    }

    private String cellStart(String key) {
        return prefix + "cells/" + escape(key) + "#";
    }

    ByteSequence part(String key, String part) {
        return bytes(cellStart(key) + part);
    }

    Range stripes(String key) {
        return Range.under(cellStart(key) + STRIPE);
    }

    Range allRecords(String keyPrefix) {
        return Range.under(prefix + "records/" + escape(keyPrefix));
    }

    Range records(String key, long epoch) {
        return Range.under(recordsStart(key, epoch));
    }

    Range marks(String key, long epoch) {
        return Range.under(recordsStart(key, epoch) + MARK);
    }

    ByteSequence mark(String key, long epoch, String name) {
        return bytes(recordsStart(key, epoch) + MARK + escape(name));
    }

    Range receipts(String key, long epoch) {
        return Range.under(recordsStart(key, epoch) + RECEIPT);
    }

    ByteSequence receipt(String key, long epoch, long writer) {
        return bytes(recordsStart(key, epoch) + RECEIPT + writer);
    }

    private String recordsStart(String key, long epoch) {
        return prefix + "records/" + escape(key) + "#" + epoch + "/";
    }

    /** Returns the key of the cell that an entry under {@code cells/} or {@code records/} belongs to. */
    String cellOf(KeyValue entry) {
        return Damage.named(() -> shown(entry), () -> cellOf(path(entry)));
    }

    private String cellOf(String path) {
        return unescape(path.substring(path.indexOf('/', prefix.length()) + 1, path.indexOf('#')));
    }

    /** Returns the start that the entry shares with the other parts of its cell, or all of a key that is no part. */
    static ByteSequence cellStartOf(KeyValue entry) {
        byte[] key = entry.getKey().getBytes();
        int end = 0;
        while (end < key.length - 1 && key[end] != '#') {
            end++;
        }
        return entry.getKey().substring(0, end + 1);
    }

    Owner ownerOf(KeyValue entry) {
        String[] parts = partOf(entry).split("/", 2);
        return Damage.named(
                () -> shown(entry), () -> new Owner(cellOf(path(entry)), Long.parseLong(parts[0]), parts[1]));
    }

    /** Returns what follows the cell's key. */
    static String partOf(KeyValue entry) {
        String path = path(entry);
        return path.substring(path.indexOf('#') + 1);
    }

    static String markNameOf(KeyValue entry) {
        return StoredFormat.decode(() -> unescape(partOf(entry).split("/", 3)[2]));
    }

    static long writerOf(KeyValue entry) {
        return StoredFormat.decode(() -> Long.parseLong(partOf(entry).split("/", 3)[2]));
    }

    /** Returns the least key above the entry's. */
    static ByteSequence after(KeyValue entry) {
        return entry.getKey().concat(ByteSequence.from(new byte[1]));
    }

    /** Returns the entry's etcd key for a message. A foreign one may hold control characters. */
    static String shown(KeyValue entry) {
        return path(entry)
                .codePoints()
                .mapToObj(c -> Character.isISOControl(c) ? escape(Character.toString(c)) : Character.toString(c))
                .collect(Collectors.joining());
    }

    private static String path(KeyValue entry) {
        return entry.getKey().toString(UTF_8);
    }

    static ByteSequence bytes(String text) {
        return ByteSequence.from(text, UTF_8);
    }

    /** Frees # to end a key, and keeps control characters out of the operator's terminal. Prefixes stay prefixes. */
    static String escape(String text) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (isSpecial(c)) {
                escaped.append(HexFormat.of().withPrefix("%").withUpperCase().formatHex(utf8(c)));
            } else {
                escaped.append(c);
            }
        }
        return escaped.toString();
    }

    private static String unescape(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    private static byte[] utf8(char c) {
        return String.valueOf(c).getBytes(UTF_8);
    }

    private static boolean isSpecial(int c) {
        return c == '#' || c == '%' || Character.isISOControl(c);
    }
}
