package io.counters.sqlite;

import io.counters.spi.Store;
import io.counters.spi.StoreProvider;
import io.counters.spi.StoreUri;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;

/** Opens {@code sqlite:PATH}. It is public for {@link java.util.ServiceLoader} only. */
public final class SqliteProvider implements StoreProvider {
    /** Creates the provider. */
    public SqliteProvider() {}

    @Override
    public String scheme() {
        return "sqlite";
    }

    @Override
    public Set<String> options() {
        return Set.of();
    }

    @Override
    public Store open(StoreUri uri) {
        String path = uri.path();
        String lower = path.toLowerCase(Locale.ROOT);
        if (lower.equals(":memory:") || lower.equals("/:memory:")) {
            throw new IllegalArgumentException(
                    "A sqlite URI names a file; for counters in memory, use the URI memory:");
        }
        if (!uri.authority().isEmpty() || path.isEmpty() || path.endsWith("/") || lower.startsWith("file:")) {
            throw new IllegalArgumentException("A sqlite URI names a file and no host, as in sqlite:counters.db or"
                    + " sqlite:///var/lib/app/counters.db");
        }
        return SqliteStore.at(Path.of(path));
    }
}
