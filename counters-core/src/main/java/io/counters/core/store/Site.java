package io.counters.core.store;

import io.counters.spi.Cell;
import io.counters.spi.NewCell;
import io.counters.spi.ReclaimScope;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A client's site, and which records are that site's. A replica can hold half of another site's work, and whatever is
 * repaired or removed there replicates back, so reads and sweeps leave other sites' records alone. A latch's site is
 * in its key. Any other cell is stamped by its writers, unless they have no site.
 */
public record Site(String name) implements ReclaimScope {
    /** The site of a client that names none, and of a cell with no stamp. */
    public static final Site DEFAULT = new Site("default");

    /** The attribute that holds the stamp. */
    public static final String STAMP = "site";

    /** Returns the site that a cell's attribute {@link #STAMP} names. */
    public static Site ofStamp(String stamp) {
        return stamp.isEmpty() ? DEFAULT : new Site(stamp);
    }

    public boolean owns(Cell cell) {
        return covers(cell.key(), Optional.of(cell));
    }

    @Override
    public boolean covers(String key, Optional<Cell> cell) {
        if (Keys.namesSite(key)) {
            return Keys.isOfSite(key, name);
        }
        return equals(ofStamp(cell.map(found -> found.attribute(STAMP)).orElse("")));
    }

    /** Returns what this site adds to every write of the key, since what it remembers of the stamp may be old. */
    public Map<String, String> stampFor(String key) {
        return equals(DEFAULT) || covers(key, Optional.empty()) ? Map.of() : Map.of(STAMP, name);
    }

    public NewCell stamped(NewCell blank) {
        Map<String, String> attributes = new HashMap<>(blank.attributes());
        attributes.putAll(stampFor(blank.key()));
        return new NewCell(blank.key(), blank.value(), attributes, blank.createdAt(), blank.expiresAt());
    }
}
