package io.counters.sqlite;

import io.counters.spi.Store;
import io.counters.spi.StoreUri;
import io.counters.tck.StoreConformance;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class SqliteConformanceTest extends StoreConformance {
    @TempDir
    static Path folder;

    @Override
    protected Store openStore() {
        return new SqliteProvider().open(StoreUri.parse("sqlite:" + folder.resolve("counters.db")));
    }
}
