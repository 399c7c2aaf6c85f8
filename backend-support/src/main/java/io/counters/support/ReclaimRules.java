package io.counters.support;

import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.ReclaimScope;
import io.counters.spi.ScanListener;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Decides what one step of {@link io.counters.spi.Store#reclaimWithin} may remove. It does no I/O.
 *
 * <p>Read a page of marks first, and their cells after it: an epoch never returns, so one that is missing by then has
 * gone for good. Remove a mark only if it is unchanged, since an expired one may be written anew.
 */
public final class ReclaimRules {
    /** What becomes of the records of one incarnation. */
    public enum Verdict {
        /** The cell is damaged, or the scope leaves them out. */
        KEEP,
        /** They belong to the key's cell. */
        REMOVE_IF_EXPIRED,
        /** They have outlived their cell. */
        REMOVE
    }

    private final ReclaimScope scope;
    private final Map<String, Optional<Cell>> covered = new HashMap<>();

    /**
     * Decodes the cell of each key once, and asks the scope about it.
     *
     * @param keys those that the page's marks belong to, with any repeats
     * @param decoder returns the cell that was read under a key, or empty if there was none; one that it rejects is
     *     {@linkplain Damage#passOver passed over}
     */
    public ReclaimRules(
            Collection<String> keys,
            Function<String, Optional<Cell>> decoder,
            ReclaimScope scope,
            ScanListener listener) {
        this.scope = scope;
        for (String key : new LinkedHashSet<>(keys)) {
            Damage.passOver(() -> key, listener, () -> decoder.apply(key))
                    .filter(cell -> scope.covers(key, cell))
                    .ifPresent(cell -> covered.put(key, cell));
        }
    }

    /** Returns whether anything of this key may be removed, so that its marks are worth decoding. */
    public boolean covers(String key) {
        return covered.containsKey(key);
    }

    /** Decides for an incarnation. Ask only about records that are there: the scope notes each orphan it hears of. */
    public Verdict verdict(String key, long epoch) {
        Optional<Cell> cell = covered.getOrDefault(key, Optional.empty());
        if (cell.isPresent() && cell.get().epoch() == epoch) {
            return Verdict.REMOVE_IF_EXPIRED;
        }
        return covers(key) && scope.coversLeftovers(key, epoch) ? Verdict.REMOVE : Verdict.KEEP;
    }

    /** Returns whether the {@link #verdict} removes this mark. */
    public boolean isDead(String key, long epoch, Mark mark, Instant now) {
        Verdict verdict = verdict(key, epoch);
        return verdict == Verdict.REMOVE || (verdict == Verdict.REMOVE_IF_EXPIRED && mark.isExpired(now));
    }
}
