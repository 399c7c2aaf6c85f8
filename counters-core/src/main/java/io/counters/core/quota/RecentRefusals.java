package io.counters.core.quota;

import io.counters.QuotaOptions;
import io.counters.core.call.Context;
import io.counters.core.store.Recent;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The last known state of the quotas that have refused a request. Other clients can only have taken more since, unless
 * they deleted the quota or changed its plan, so it is trusted for a while to refuse, and never to grant. Thread-safe.
 */
final class RecentRefusals {
    private static final int REMEMBERED_QUOTAS = 50_000;
    private static final long TRUSTED = TimeUnit.SECONDS.toNanos(1);

    private record Known(Map<String, String> attributes, long value, long nanoTime) {}

    private final Context context;
    private final ConcurrentMap<String, Known> known = Recent.map(REMEMBERED_QUOTAS);
    private final AtomicLong deletions = new AtomicLong();

    RecentRefusals(Context context) {
        this.context = context;
    }

    /** Returns the refusal of this request, if there is no need to ask the store. */
    Optional<Decision> find(String name, QuotaOptions plan, long amount) {
        Known state = known.get(name);
        if (state == null || context.nanoTime() - state.nanoTime() >= TRUSTED) {
            return Optional.empty();
        }
        return Allowance.of(plan, attribute -> state.attributes().getOrDefault(attribute, ""), context.now())
                .filter(allowance -> amount > allowance.remaining(state.value()))
                .map(allowance -> allowance.refusal(state.value(), amount));
    }

    /** Returns the number to give to {@link #learn}, which is to be taken before the store is asked. */
    long deletions() {
        return deletions.get();
    }

    /** Notes the store's answer, unless it may be about a quota that this client has deleted since. */
    void learn(String name, Acquisition.Verdict verdict, long deletionsBefore) {
        if (!verdict.allowed() || known.containsKey(name)) {
            Known state =
                    new Known(verdict.allowance().attributes(), verdict.value().get(), context.nanoTime());
            known.compute(name, (same, old) -> deletions.get() == deletionsBefore ? state : old);
        }
    }

    void forget(String name) {
        deletions.incrementAndGet();
        known.remove(name);
    }
}
