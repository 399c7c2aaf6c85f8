package io.counters.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.spi.Cell;
import io.counters.spi.StoredFormat;
import java.net.URLDecoder;
import java.net.URLEncoder;

/**
 * The keys of one namespace: {@code NAMESPACE/KIND/PART/NAME}. The namespace and the part are escaped and the name
 * comes last, so the name stays legible and no two keys collide.
 */
public final class Keys {
    /** What a cell is. */
    public enum Kind {
        LONG("long"),
        SEQUENCE("sequence"),
        SHARDED("sharded"),
        SHARD("shard"),
        LATCH("latch"),
        LATCH_SHARD("latch-shard"),
        XDC_LATCH("xdc-latch"),
        XDC_PART("xdc-part"),
        STOCK("stock"),
        QUOTA("quota"),
        CLEAN_UP("clean-up");

        private final String text;

        Kind(String text) {
            this.text = text;
        }

        /** Returns whether the key is of this kind. */
        public boolean includes(String key) {
            int start = key.indexOf('/') + 1;
            return key.startsWith(text, start) && key.startsWith("/", start + text.length());
        }
    }

    /** What follows the kind in a key. */
    public record Address(String part, String name) {}

    private static final String NO_PART = "-";

    private final String prefix;

    public Keys(String namespace) {
        this.prefix = URLEncoder.encode(namespace, UTF_8) + "/";
    }

    /** Returns what all these keys start with. */
    public String prefix() {
        return prefix;
    }

    public String prefix(Kind kind) {
        return prefix + kind.text + "/";
    }

    public String of(Kind kind, String name) {
        return prefix(kind) + NO_PART + "/" + name;
    }

    public String of(Kind kind, String part, String name) {
        return prefix(kind) + URLEncoder.encode(part, UTF_8) + "/" + name;
    }

    public static Address address(Cell cell) {
        return StoredFormat.decode(() -> {
            String[] fields = cell.key().split("/", 4);
            return new Address(URLDecoder.decode(fields[2], UTF_8), fields[3]);
        });
    }

    /** Returns whether the key is of a kind that names its site. */
    public static boolean namesSite(String key) {
        return Kind.LATCH.includes(key) || Kind.LATCH_SHARD.includes(key) || Kind.XDC_PART.includes(key);
    }

    /** Returns whether a latch's key names this site: as its part, or after the epoch and a role or index. */
    static boolean isOfSite(String key, String site) {
        String[] fields = key.split("/", 4);
        String[] words = fields[2].split("\\.", Kind.LATCH.includes(key) ? 1 : 3);
        return words[words.length - 1].equals(URLEncoder.encode(site, UTF_8));
    }
}
