package io.counters.bench.clients;

import io.counters.Counters;
import io.counters.Quota;
import io.counters.QuotaOptions;
import io.counters.bench.load.Shape;

/** This library's token buckets. They are apart from {@link Library}, since the last release has none. */
public final class LibraryLimiter implements Limiter {
    private final Counters counters;

    public LibraryLimiter(String uri) {
        counters = Library.builder().uri(uri).build();
    }

    @Override
    public Bucket bucket(String name, BucketPlan plan, Shape shape) {
        Quota quota = counters.quota(name, QuotaOptions.tokenBucket(plan.capacity(), plan.refillTime()));
        return new Bucket(() -> quota.tryAcquire(1).allowed(), quota::remaining);
    }

    @Override
    public void close() {
        counters.close();
    }
}
