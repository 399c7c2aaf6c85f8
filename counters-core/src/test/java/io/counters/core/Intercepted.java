package io.counters.core;

import io.counters.spi.Store;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;

/** A memory store whose requests pass through a test's own code. */
final class Intercepted {
    interface Interceptor {
        Object handle(String method, Callable<Object> request) throws Exception;
    }

    private Intercepted() {}

    static Store store(Interceptor interceptor) {
        return around(new MemoryStore(), interceptor);
    }

    static Store around(Store store, Interceptor interceptor) {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    Callable<Object> request = () -> method.invoke(store, arguments);
                    return arguments == null ? request.call() : interceptor.handle(method.getName(), request);
                });
    }
}
