package io.counters.bench.clients;

import io.counters.bench.load.Shape;
import java.io.Closeable;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** One connection to a store, through a library that keeps token buckets there. Thread-safe. */
public interface Limiter extends Closeable {
    /**
     * A handle, obtained before the clock starts.
     *
     * @param takeOne returns whether a token was granted
     * @param remaining returns the whole tokens that are left
     */
    record Bucket(BooleanSupplier takeOne, LongSupplier remaining) {}

    /** Returns a handle with the set-up that is fastest in that shape. */
    Bucket bucket(String name, BucketPlan plan, Shape shape);
}
