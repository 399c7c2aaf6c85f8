package io.counters.support;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Objects;
import java.util.UUID;

/**
 * Stands in for the address in the location of a store on the application's own client, where only a request could tell
 * what the client speaks to. Stores of one location share their cached sums.
 */
public final class ClientNames {
    private static final Cache<Object, String> NAMES =
            Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

    private ClientNames() {}

    /** Returns a name that this very object has, and no other in any process. It does not keep the client alive. */
    public static String of(Object client) {
        return NAMES.get(Objects.requireNonNull(client, "client"), unnamed -> "client-" + UUID.randomUUID());
    }

    /**
     * Returns the name that the application has given to what its client speaks to.
     *
     * @throws IllegalArgumentException unless it is 1 to 100 ASCII letters, digits, dots, hyphens or underscores
     */
    public static String checked(String name) {
        if (!name.matches("[\\w.-]{1,100}")) {
            throw new IllegalArgumentException("The name of a cluster or database, such as prod-eu, has 1 to 100"
                    + " letters, digits, dots, hyphens or underscores");
        }
        return name;
    }
}
