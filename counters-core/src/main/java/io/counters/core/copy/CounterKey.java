package io.counters.core.copy;

import io.counters.CounterKind;
import io.counters.core.store.Keys;
import java.util.Arrays;
import java.util.Optional;

/**
 * The key of a counter's root, which is its only cell or its head, in whichever namespace.
 *
 * @param path what follows the namespace
 */
record CounterKey(CounterKind kind, String name, String path) {
    /** Returns the counter whose root has this key, if it is the key of a root. */
    static Optional<CounterKey> of(String key) {
        String[] fields = key.split("/", 4);
        return kindOf(key)
                .filter(kind -> fields.length == 4)
                .flatMap(CounterKey::primitiveOf)
                .map(kind -> new CounterKey(kind, fields[3], key.substring(fields[0].length() + 1)));
    }

    /** Returns whether this release knows what a cell with this key is. */
    static boolean isKnown(String key) {
        return kindOf(key)
                .filter(kind -> primitiveOf(kind).isEmpty() || of(key).isPresent())
                .isPresent();
    }

    /** Returns what stands, in a report, for a record that is not known. */
    static CounterKey unknown(String key) {
        return new CounterKey(CounterKind.ATOMIC_LONG, key, key);
    }

    private static Optional<Keys.Kind> kindOf(String key) {
        return Arrays.stream(Keys.Kind.values())
                .filter(kind -> kind.includes(key))
                .findAny();
    }

    /** Shards and parts are reached through their heads, and clean-up's lease belongs to its store. */
    private static Optional<CounterKind> primitiveOf(Keys.Kind kind) {
        return switch (kind) {
            case LONG -> Optional.of(CounterKind.ATOMIC_LONG);
            case SEQUENCE -> Optional.of(CounterKind.ID_SEQUENCE);
            case SHARDED -> Optional.of(CounterKind.SHARDED_COUNTER);
            case LATCH, XDC_LATCH -> Optional.of(CounterKind.LATCH);
            case STOCK -> Optional.of(CounterKind.STOCK);
            case QUOTA -> Optional.of(CounterKind.QUOTA);
            case SHARD, LATCH_SHARD, XDC_PART, CLEAN_UP -> Optional.empty();
        };
    }

    String in(Keys keys) {
        return keys.prefix() + path;
    }

    /** Returns the site of a DC latch, of which each site can have one under the same name. */
    Optional<String> site() {
        return Keys.Kind.LATCH.includes("/" + path) && kind == CounterKind.LATCH
                ? Optional.of(path.split("/", 3)[1])
                : Optional.empty();
    }

    boolean isSequence() {
        return kind == CounterKind.ID_SEQUENCE;
    }
}
