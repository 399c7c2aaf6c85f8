package io.counters.core.cleanup;

import io.counters.core.latch.Latches;
import io.counters.core.store.Keys;
import io.counters.core.store.Site;
import io.counters.spi.Cell;
import java.util.Optional;

/**
 * Which records background clean-up may touch. A replica can hold half of another site's work, and what is removed
 * there is removed everywhere. A latch's records name their site. A counter's leftovers, and whatever the first release
 * wrote, name none, so only the site that writes the counters can judge them.
 *
 * @param shared whether this is that site, as it is for a client with no site
 */
record SiteRule(Site site, boolean shared) {
    boolean covers(String key, Optional<Cell> cell) {
        if (Keys.namesSite(key)) {
            return site.covers(key, cell);
        }
        if (Keys.Kind.XDC_LATCH.includes(key) && cell.isPresent()) {
            return Latches.isAtHome(cell.get(), site);
        }
        return shared && (site.covers(key, cell) || Site.DEFAULT.covers(key, cell));
    }

    /** Returns whether the scans of counters could find anything that it covers. */
    boolean coversCounters(Keys keys) {
        return covers(keys.of(Keys.Kind.LONG, ""), Optional.empty());
    }
}
