package io.counters.tck;

import io.counters.spi.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The two stores that all tests of one suite share, since opening a real one can take seconds. */
final class SharedStores implements AutoCloseable {
    private static final int COUNT = 2;

    private final Supplier<Store> opener;
    private final List<Store> open = new ArrayList<>();
    private @Nullable RuntimeException failure;

    SharedStores(Supplier<Store> opener) {
        this.opener = opener;
    }

    /** Returns the stores in turn. If opening fails or aborts, every test gets that exception, with no new attempt. */
    synchronized Store get(int turn) {
        while (failure == null && open.size() < COUNT) {
            try {
                open.add(opener.get());
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
        return open.get(turn % COUNT);
    }

    /** Opens one that the caller closes. */
    Store openAnother() {
        return opener.get();
    }

    @Override
    public synchronized void close() {
        open.forEach(Store::close);
        open.clear();
    }
}
