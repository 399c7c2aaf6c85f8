package io.counters.bench.clients;

import io.counters.bench.load.Client;
import io.counters.bench.load.Contender;
import io.counters.bench.load.Shape;
import io.counters.bench.load.Stopwatch;
import io.counters.bench.load.Totals;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** Token buckets as counters: an increment takes a token, which must be granted, and the value is the tokens in use. */
public final class BucketClient implements Client {
    private final Limiter limiter;
    private final Function<Shape, BucketPlan> plans;
    private final Shape shape;
    private final Stopwatch age = new Stopwatch();

    private BucketClient(Limiter limiter, Function<Shape, BucketPlan> plans, Shape shape) {
        this.limiter = limiter;
        this.plans = plans;
        this.shape = shape;
    }

    public static Contender contender(String name, Callable<Limiter> connect, Function<Shape, BucketPlan> plans) {
        return new Contender(name, () -> new BucketClient(connect.call(), plans, Shape.LONE));
    }

    @Override
    public Client forShape(Shape other) {
        return new BucketClient(limiter, plans, other);
    }

    @Override
    public Counter counter(String name) {
        BucketPlan plan = plans.apply(shape);
        Limiter.Bucket bucket = limiter.bucket(name, plan, shape);
        return new Counter(
                () -> {
                    if (!bucket.takeOne().getAsBoolean()) {
                        throw new IllegalStateException(name + " refused a token, of " + plan.capacity());
                    }
                    return true;
                },
                () -> plan.capacity() - bucket.remaining().getAsLong());
    }

    /** The tokens in use may fall short of those granted by as many as there was time to refill. */
    @Override
    public void checkTotal(String what, List<String> names, long acknowledged) throws Exception {
        long inUse = total(names);
        long refilled = names.size() * plans.apply(shape).refilledIn(age.seconds());
        Totals.checkWithin(what, acknowledged - refilled, acknowledged, inUse);
    }

    @Override
    public void close() throws IOException {
        limiter.close();
    }
}
