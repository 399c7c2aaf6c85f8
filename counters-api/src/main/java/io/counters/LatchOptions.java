package io.counters;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Settings of a latch, fixed by its creator. Immutable. Creating a latch with settings that cannot hold together is an
 * {@link IllegalArgumentException}, before any I/O.
 */
public final class LatchOptions {
    private static final int MAX_SITES = 32;
    private static final int MAX_SHARDS = 256;
    private static final Duration SHORTEST_LEASE = Duration.ofMillis(100);
    private static final LatchOptions DEFAULTS =
            new LatchOptions(LatchLevel.DC, Set.of(), null, OptionalLong.empty(), Duration.ofSeconds(30), 1);

    private final LatchLevel level;
    private final Set<String> sites;
    private final @Nullable Duration expiry;
    private final OptionalLong maxFailures;
    private final Duration stepLease;
    private final int shards;

    private LatchOptions(
            LatchLevel level,
            Set<String> sites,
            @Nullable Duration expiry,
            OptionalLong maxFailures,
            Duration stepLease,
            int shards) {
        this.level = level;
        this.sites = sites;
        this.expiry = expiry;
        this.maxFailures = maxFailures;
        this.stepLease = stepLease;
        this.shards = shards;
    }

    /** Returns the defaults: one site, one record, no expiry, no limit on failures, and a step lease of 30 seconds. */
    public static LatchOptions defaults() {
        return DEFAULTS;
    }

    /** Sets how far the latch reaches. {@link LatchLevel#XDC} also needs {@link #withSites}. */
    public LatchOptions withLevel(LatchLevel level) {
        return new LatchOptions(level, sites, expiry, maxFailures, stepLease, shards);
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
        return new LatchOptions(level, distinct, expiry, maxFailures, stepLease, shards);
    }

    /** Makes the latch expire when nobody has written it for this long. */
    public LatchOptions withExpireAfterWrite(Duration duration) {
        return new LatchOptions(
                level, sites, Durations.checked("The expiry", duration), maxFailures, stepLease, shards);
    }

    /**
     * Lets this many tasks {@linkplain DistributedCountDownLatch#fail fail}; one more aborts the latch. Not for an XDC
     * or a sharded latch, where no one record sees every failure.
     */
    public LatchOptions withMaxFailures(long most) {
        if (most < 0) {
            throw new IllegalArgumentException("The limit on failures cannot be negative, but is " + most);
        }
        return new LatchOptions(level, sites, expiry, OptionalLong.of(most), stepLease, shards);
    }

    /**
     * Sets how long the runner of the {@linkplain DistributedCountDownLatch#runOnceIfOpen(Runnable) final step} may be
     * silent before another takes over: at least 100 ms. The step itself may take any time. The lease is renewed every
     * tenth of this, and a runner is interrupted nine tenths after it sent its last successful renewal. Not for an XDC
     * latch.
     */
    public LatchOptions withStepLease(Duration lease) {
        if (lease.compareTo(SHORTEST_LEASE) < 0) {
            throw new IllegalArgumentException("The step's lease must be at least 100 ms, but is " + lease);
        }
        return new LatchOptions(
                level, sites, expiry, maxFailures, Durations.checked("The step's lease", lease), shards);
    }

    /**
     * Spreads a count-down latch over this many records, up to 256, for many processes on a store where one record
     * takes one write at a time. Workers use it like any other. A count is still one write, and a read takes in every
     * shard. Not for an up-down or XDC latch, nor with a limit on failures.
     *
     * <p>This needs every user of the latch upgraded first: the first release throws {@link StoreRejectedException} on
     * it.
     */
    public LatchOptions withShards(int shards) {
        if (shards < 1 || shards > MAX_SHARDS) {
            throw new IllegalArgumentException("A latch has from 1 to " + MAX_SHARDS + " shards, not " + shards);
        }
        return new LatchOptions(level, sites, expiry, maxFailures, stepLease, shards);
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

    /** Returns how many tasks may fail without aborting the latch, if there is a limit. */
    public OptionalLong maxFailures() {
        return maxFailures;
    }

    /** Returns the final step's lease. */
    public Duration stepLease() {
        return stepLease;
    }

    /** Returns the number of shards, which is 1 for a latch that is not sharded. */
    public int shards() {
        return shards;
    }
}
