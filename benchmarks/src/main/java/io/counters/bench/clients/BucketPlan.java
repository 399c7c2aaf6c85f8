package io.counters.bench.clients;

import io.counters.bench.load.Shape;
import java.time.Duration;

/**
 * A token bucket under which every call of a run is granted.
 *
 * @param capacity the tokens of a full bucket
 * @param tokenTime how long one token takes to come back
 */
public record BucketPlan(long capacity, Duration tokenTime) {
    /** A bucket refills within a year, so a token is as slow as the calls on one key leave room for. */
    public static BucketPlan draining(Shape shape) {
        return shape.isSpread()
                ? new BucketPlan(50_000, Duration.ofMinutes(10))
                : new BucketPlan(10_000_000, Duration.ofSeconds(3));
    }

    /** It refills faster than any contender takes from it. */
    public static BucketPlan full() {
        return new BucketPlan(1_000_000, Duration.ofNanos(1_000));
    }

    Duration refillTime() {
        return tokenTime.multipliedBy(capacity);
    }

    /** Returns the most whole tokens that come back in that time. */
    long refilledIn(double seconds) {
        return (long) (seconds * 1e9 / tokenTime.toNanos());
    }
}
