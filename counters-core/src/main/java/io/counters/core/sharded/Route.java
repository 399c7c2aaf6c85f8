package io.counters.core.sharded;

import io.counters.core.call.Context;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** What one client remembers of one generation of a counter. Thread-safe. */
final class Route {
    /** How long a head is trusted, and so how soon a resize by someone else takes effect. */
    private static final long HEAD_LIFETIME = TimeUnit.SECONDS.toNanos(5);

    private final Map<Integer, Shard> shards = new ConcurrentHashMap<>();
    private final Balancer.Heat heat = new Balancer.Heat();
    private volatile Head head;
    private volatile long trustedUntil;
    private volatile int preferred;

    Route(Head head, Context context) {
        this.head = head;
        this.preferred = context.random().nextInt(head.shards());
        this.trustedUntil = context.nanoTime() + HEAD_LIFETIME;
    }

    Head head() {
        return head;
    }

    synchronized void update(Head newer, Context context) {
        if (newer.shards() != head.shards()) {
            preferred = context.random().nextInt(newer.shards());
        }
        head = newer;
        trustedUntil = context.nanoTime() + HEAD_LIFETIME;
    }

    boolean isTrusted(long nanoTime) {
        return nanoTime - trustedUntil < 0;
    }

    /** Returns the shard that this client's plain adds keep to. */
    int preferred() {
        return preferred;
    }

    void prefer(int index) {
        preferred = index;
    }

    Map<Integer, Shard> shards() {
        return shards;
    }

    Balancer.Heat heat() {
        return heat;
    }
}
