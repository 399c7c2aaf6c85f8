package io.counters.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.StoreRejectedException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The version of what backends store, and text forms for the stores that have no maps of their own. */
public final class StoredFormat {
    /** The format that this release writes, and the newest that it reads. */
    public static final int VERSION = 1;

    private StoredFormat() {}

    /**
     * Checks the version that a record carries.
     *
     * @throws StoreRejectedException if this release cannot read it
     */
    public static void check(long version) {
        if (version > VERSION) {
            throw new StoreRejectedException("a record has format " + version + ", and this release reads up to "
                    + VERSION + "; upgrade the library");
        }
        if (version < 1) {
            throw damaged(new IllegalArgumentException("format " + version));
        }
    }

    /**
     * Runs a decoder, which must do no I/O.
     *
     * @throws StoreRejectedException if the decoder throws anything
     */
    public static <T> T decode(Supplier<T> decoder) {
        try {
            return decoder.get();
        } catch (StoreRejectedException e) {
            throw e;
        } catch (RuntimeException e) {
            throw damaged(e);
        }
    }

    private static StoreRejectedException damaged(RuntimeException cause) {
        return new StoreRejectedException(
                "a record is damaged or was not written by this library; repair or delete it in the store", cause);
    }

    /** Writes fields as a URL's query, sorted by name, such as {@code count=3&type=down}. */
    public static String fieldsText(Map<String, String> fields) {
        return new TreeMap<>(fields)
                .entrySet().stream()
                        .map(e -> URLEncoder.encode(e.getKey(), UTF_8) + "=" + URLEncoder.encode(e.getValue(), UTF_8))
                        .collect(Collectors.joining("&"));
    }

    /** Reads {@link #fieldsText}, with any white space around it, or throws as {@link #decode} does. */
    public static Map<String, String> parseFields(String text) {
        return decode(() -> text.isBlank()
                ? Map.of()
                : Arrays.stream(text.strip().split("&", -1))
                        .map(field -> field.split("=", 2))
                        .collect(Collectors.toMap(
                                pair -> URLDecoder.decode(pair[0], UTF_8), pair -> URLDecoder.decode(pair[1], UTF_8))));
    }

    /** Writes the floor, then {@code writer:sequence:before} for each receipt; a void one has nothing last. */
    public static String receiptsText(Receipts receipts) {
        StringBuilder text = new StringBuilder().append(receipts.floor());
        receipts.byWriter().forEach((writer, receipt) -> {
            text.append(' ')
                    .append(writer)
                    .append(':')
                    .append(receipt.sequence())
                    .append(':');
            receipt.before().ifPresent(text::append);
        });
        return text.toString();
    }

    /** Reads {@link #receiptsText}, or throws as {@link #decode} does. */
    public static Receipts parseReceipts(String text) {
        return decode(() -> {
            String[] words = text.split(" ", -1);
            Map<Long, Receipt> byWriter = new HashMap<>();
            for (int i = 1; i < words.length; i++) {
                String[] parts = words[i].split(":", 3);
                OptionalLong before =
                        parts[2].isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(parts[2]));
                byWriter.put(Long.parseLong(parts[0]), new Receipt(Long.parseLong(parts[1]), before));
            }
            return new Receipts(byWriter, Long.parseLong(words[0]));
        });
    }
}
