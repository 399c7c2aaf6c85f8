package io.counters.bench.load;

import java.io.Closeable;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** One connection to a store, as one process would have. Thread-safe. */
public interface Client extends Closeable {
    /**
     * A handle, obtained before the clock starts.
     *
     * @param increment adds one, however many attempts that takes
     * @param read returns the stored value
     * @param incrementAsync starts to add one, if the client can do so without waiting
     */
    record Counter(
            Callable<?> increment, Callable<Long> read, Optional<Supplier<CompletableFuture<?>>> incrementAsync) {
        public Counter(Callable<?> increment, Callable<Long> read) {
            this(increment, read, Optional.empty());
        }
    }

    Counter counter(String name);

    /** Returns this client as it is set up for that shape. What it returns needs no closing of its own. */
    default Client forShape(Shape shape) {
        return this;
    }

    /** Creates each counter with the value 1. */
    default void create(List<String> names) throws Exception {
        Parallel.forEach(
                names.size(),
                Parallel.THREADS,
                i -> counter(names.get(i)).increment().call());
    }

    /** Returns the sum of the stored values. */
    default long total(List<String> names) throws Exception {
        var total = new LongAdder();
        Parallel.forEach(
                names.size(),
                Parallel.THREADS,
                i -> total.add(counter(names.get(i)).read().call()));
        return total.sum();
    }

    /** Throws unless the stored values agree with the number of calls that returned. */
    default void checkTotal(String what, List<String> names, long acknowledged) throws Exception {
        Totals.check(what, acknowledged, total(names));
    }

    /** Makes the store's simplest write. */
    default void plainWrite(String name) throws Exception {
        counter(name).increment().call();
    }
}
