package io.counters.bench.parts;

import io.counters.Counters;
import io.counters.bench.clients.Library;
import io.counters.spi.Deadline;
import io.counters.spi.Store;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;

/** Stores whose calls a benchmark counts or slows. */
final class Stores {
    private Stores() {}

    interface Interceptor {
        void before(String method, Object[] arguments) throws InterruptedException;
    }

    /**
     * Returns a client whose requests, which are the calls with a deadline, first pass the interceptor. Every method
     * reaches the store's own version, so a batch stays one request.
     */
    static Counters client(Store store, Interceptor interceptor) {
        Object proxy = Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (self, method, arguments) -> {
                    if (List.of(method.getParameterTypes()).contains(Deadline.class)) {
                        interceptor.before(method.getName(), arguments);
                    }
                    try {
                        return method.invoke(store, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
        return Library.builder().store((Store) proxy).build();
    }
}
