package io.counters.upgrade;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class SqliteUpgradeTest extends RollingUpgrade {
    @TempDir
    private static Path folder;

    @Override
    String uri() {
        return "sqlite:" + folder.resolve("counters.db");
    }
}
