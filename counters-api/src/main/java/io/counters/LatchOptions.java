package io.counters;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Settings of a latch, fixed by its creator. Immutable. */
public final class LatchOptions {
    private static final int MAX_SITES = 32;
    private static final LatchOptions DEFAULTS = new LatchOptions(LatchLevel.DC, Set.of(), null);

    private final LatchLevel level;
    private final Set<String> sites;
    private final @Nullable Duration expiry;

    private LatchOptions(LatchLevel level, Set<String> sites, @Nullable Duration expiry) {
        this.level = level;
        this.sites = sites;
        this.expiry = expiry;
    }

    /** Returns the defaults: one site, no expiry. */
    public static LatchOptions defaults() {
        return DEFAULTS;
    }

    /** Sets how far the latch reaches. {@link LatchLevel#XDC} also needs {@link #withSites}. */
    public LatchOptions withLevel(LatchLevel level) {
        return new LatchOptions(level, sites, expiry);
    }

    /** As {@link #withSites(Collection)}. */
    public LatchOptions withSites(String... sites) {
        return withSites(List.of(sites));
    }

    /** Names every site that counts on an XDC latch, the creator's included: at most 32. */
    public LatchOptions withSites(Collection<String> sites) {
        Set<String> distinct = Set.copyOf(sites);
        if (distinct.size() > MAX_SITES) {
            throw new IllegalArgumentException("A latch spans at most " + MAX_SITES + " sites, not " + distinct.size());
        }
        return new LatchOptions(level, distinct, expiry);
    }

    /** Makes the latch expire when nobody has written it for this long. */
    public LatchOptions withExpireAfterWrite(Duration duration) {
        return new LatchOptions(level, sites, Durations.checked("The expiry", duration));
    }

    /** Returns how far the latch reaches. */
    public LatchLevel level() {
        return level;
    }

    /** Returns the sites of an XDC latch. */
    public Set<String> sites() {
        return sites;
    }

    /** Returns how long the latch outlives its last write, if it expires. */
    public Optional<Duration> expireAfterWrite() {
        return Optional.ofNullable(expiry);
    }
}
