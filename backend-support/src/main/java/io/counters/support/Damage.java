package io.counters.support;

import io.counters.StoreRejectedException;
import io.counters.spi.DamagedRecord;
import io.counters.spi.ScanListener;
import io.counters.spi.StoredFormat;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names the records that cannot be read, and lets a scan go past them. A decoder given here must do no I/O, so that
 * only the record can be to blame.
 */
public final class Damage {
    private Damage() {}

    /**
     * As {@link StoredFormat#decode}, with a message that starts with where an operator finds the record.
     *
     * @param place asked only on a failure
     */
    public static <T> T named(Supplier<String> place, Supplier<T> decoder) {
        try {
            return StoredFormat.decode(decoder);
        } catch (StoreRejectedException e) {
            throw new StoreRejectedException(place.get() + ": " + e.getMessage(), e);
        }
    }

    /** Returns what a decoder throws if it can say what is wrong, such as {@code it has no field 'epoch'}. */
    public static StoreRejectedException rejection(String fault) {
        return new StoreRejectedException("a record is damaged or was not written by this library: " + fault
                + "; repair or delete it in the store");
    }

    /**
     * Returns what the decoder gives or, if that rejects the record, tells the listener and returns empty.
     *
     * @param key that of the record's cell, as {@link DamagedRecord#key} has it
     */
    public static <T> Optional<T> passOver(Supplier<String> key, ScanListener listener, Supplier<T> decoder) {
        try {
            return Optional.of(decoder.get());
        } catch (StoreRejectedException e) {
            listener.damaged(new DamagedRecord(key.get(), e));
            return Optional.empty();
        }
    }

    /** Decodes the records in order, and {@linkplain #passOver passes over} those that are rejected. */
    public static <R, T> List<T> readable(
            Collection<R> records, Function<R, String> key, ScanListener listener, Function<R, T> decoder) {
        return records.stream()
                .flatMap(each -> passOver(() -> key.apply(each), listener, () -> decoder.apply(each)).stream())
                .toList();
    }

    /** Returns a key or a name in double quotes, escaped so that it cannot forge a log line or drive a terminal. */
    public static String quoted(String text) {
        return quoted(text, '"');
    }

    /** As {@link #quoted(String)}, in the quotation marks of the store's own tools. */
    public static String quoted(String text, char mark) {
        String escaped = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\\\]|" + Pattern.quote(String.valueOf(mark)))
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u%04x".formatted(found.group().codePointAt(0))));
        return mark + escaped + mark;
    }
}
