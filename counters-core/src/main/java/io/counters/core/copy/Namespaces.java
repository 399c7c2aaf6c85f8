package io.counters.core.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.core.store.Expiry;
import io.counters.core.write.Engine;
import io.counters.spi.Cell;
import io.counters.spi.StoredFormat;
import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;

/** Finds the namespaces of a store that have something to copy. */
public final class Namespaces {
    private Namespaces() {}

    public static List<String> of(Engine engine) {
        return engine.listings()
                .of(
                        "namespaces",
                        "",
                        cell -> CounterKey.of(cell.key()).isEmpty()
                                        || Expiry.hasPassed(
                                                cell, engine.context().now())
                                ? Optional.<String>empty()
                                : Optional.of(namespaceOf(cell)))
                .distinct()
                .sorted()
                .toList();
    }

    private static String namespaceOf(Cell cell) {
        return StoredFormat.decode(() -> URLDecoder.decode(cell.key().split("/", 2)[0], UTF_8));
    }
}
