package io.counters.datastore;

import com.google.datastore.v1.EntityResult;
import com.google.datastore.v1.Key;
import com.google.datastore.v1.Key.PathElement;
import com.google.datastore.v1.PartitionId;
import io.counters.spi.StoredFormat;
import io.counters.support.Damage;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Where entities are. A cell is the root entity {@code /KEY}, and a mark its child {@code EPOCH/NAME}. The first
 * character keeps a name from being empty or reserved, so nothing needs escaping, and 1,500 bytes are never reached.
 */
record Keys(String project, String database, String namespace, String kind) {
    static final String DEFAULT_KIND = "Counter";

    /** The entities of a kind from one key up to another, as far as they are {@code wanted}. */
    record Range(String kind, Key from, Key before, Predicate<Key> wanted) {}

    Keys {
        kind = kind.strip();
        if (!kind.matches("(?!__)\\P{Cc}{1,100}")) {
            throw new IllegalArgumentException(
                    "A kind has 1 to 100 characters, no control character, and does not start with __");
        }
    }

    PartitionId partition() {
        return PartitionId.newBuilder()
                .setProjectId(project)
                .setDatabaseId(database)
                .setNamespaceId(namespace)
                .build();
    }

    Key cell(String key) {
        return root("/" + key);
    }

    Key mark(String key, long epoch, String name) {
        return child(cell(key), epoch + "/" + name);
    }

    Range cells(String prefix) {
        return new Range(kind, cell(prefix), after(prefix), startsWith(prefix));
    }

    Range marks(String key, long epoch) {
        return new Range(markKind(), mark(key, epoch, ""), child(cell(key), epoch + "0"), any -> true);
    }

    Range allMarks(String prefix) {
        return new Range(markKind(), child(cell(prefix), "-"), child(after(prefix), "-"), startsWith(prefix));
    }

    /** Returns the key of the cell that this entity is, or belongs to. */
    static String cellKey(Key entity) {
        return entity.getPath(0).getName().substring(1);
    }

    static String cellKey(EntityResult found) {
        return cellKey(found.getEntity().getKey());
    }

    /** Tells an operator where an entity is. */
    static String place(Key entity) {
        return entity.getPathList().stream()
                .map(step ->
                        shown(step.getKind()) + " " + (step.hasId() ? step.getId() : Damage.quoted(step.getName())))
                .collect(Collectors.joining(" > ", "entity ", ""));
    }

    /** The path of a foreign entity may have any kinds. */
    private static String shown(String kind) {
        return kind.matches("[\\w.-]+") ? kind : Damage.quoted(kind);
    }

    static long markEpoch(Key mark) {
        return StoredFormat.decode(
                () -> Long.parseLong(mark.getPath(1).getName().split("/", 2)[0]));
    }

    static String markName(Key mark) {
        return mark.getPath(1).getName().split("/", 2)[1];
    }

    private String markKind() {
        return kind + "Mark";
    }

    private static Predicate<Key> startsWith(String prefix) {
        return entity -> entity.getPath(0).getName().startsWith("/" + prefix);
    }

    // Raising an ASCII character gives a bound that holds whether names sort as UTF-8 or as UTF-16.
    private Key after(String prefix) {
        String name = "/" + prefix;
        int last = name.length() - 1;
        while (name.charAt(last) >= 0x7f) {
            last--;
        }
        return root(name.substring(0, last) + (char) (name.charAt(last) + 1));
    }

    private Key root(String name) {
        return Key.newBuilder()
                .setPartitionId(partition())
                .addPath(PathElement.newBuilder().setKind(kind).setName(name))
                .build();
    }

    private Key child(Key parent, String name) {
        return parent.toBuilder()
                .addPath(PathElement.newBuilder().setKind(markKind()).setName(name))
                .build();
    }
}
