package io.counters.core.sharded;

import io.counters.CounterOutOfRangeException;
import io.counters.core.call.Call;
import io.counters.core.write.Draft;
import io.counters.core.write.IfAbsent;
import io.counters.core.write.Operation;
import io.counters.spi.NewCell;
import io.counters.spi.StoredFormat;
import java.time.Instant;
import java.util.Map;

/** One incarnation of a shard cell, which a client has seen the head vouch for. */
record Shard(String key, long epoch) {
    private static final String SEALED = "sealed";

    static NewCell blank(String key, Head head, Instant now) {
        return new NewCell(key, 0, Map.of(), now, head.expiresAt());
    }

    /** Returns whether the draft is this shard, and takes adds from a writer that last saw this head. */
    boolean accepts(Draft draft, Head head) {
        return draft.epoch() == epoch && sealedIn(draft) <= head.term();
    }

    /** Returns an operation that shuts out every writer that has not seen this term's head or a later one. */
    static Operation<Boolean> seal(long term) {
        return Operation.of(
                draft -> {
                    if (sealedIn(draft) < term) {
                        sealed(term).forEach(draft::setAttribute);
                    }
                    return true;
                },
                now -> new IfAbsent.Answer<>(false));
    }

    /** Returns the attribute that {@link #seal} writes. */
    static Map<String, String> sealed(long term) {
        return Map.of(SEALED, Long.toString(term));
    }

    private static long sealedIn(Draft draft) {
        String term = draft.attribute(SEALED);
        return term.isEmpty() ? 0 : StoredFormat.decode(() -> Long.parseLong(term));
    }

    static CounterOutOfRangeException overflow(Call call, long delta) {
        return new CounterOutOfRangeException(
                call.describe("adding " + delta + " would overflow a shard, so nothing changed"));
    }
}
