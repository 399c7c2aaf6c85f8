package io.counters.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.servers.RedisServer;
import io.counters.spi.Store;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class ServerSettingsTest {
    @Test
    void aClientWarnsOnceWithTheFixOfEachSettingThatLosesCounts() {
        try (RedisServer server = RedisServer.builder().durable().start()) {
            assertThat(warnings(server.uri())).isEmpty();

            server.command("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
            assertThat(warnings(server.uri())).as("with no limit to evict at").isEmpty();
            server.command("CONFIG", "SET", "maxmemory-policy", "volatile-lru", "maxmemory", "1gb");
            assertThat(warnings(server.uri())).isEmpty();

            server.command("CONFIG", "SET", "maxmemory-policy", "allkeys-lfu", "appendfsync", "everysec");
            server.command("CONFIG", "SET", "no-appendfsync-on-rewrite", "yes");
            assertThat(warnings(server.uri()))
                    .singleElement()
                    .asString()
                    .contains(server.address(), "noeviction", "appendfsync always", "no-appendfsync-on-rewrite no");

            assertThat(warnings("redis://" + Fixtures.user(server, 0, "blind") + server.address()))
                    .isEmpty();
        }
    }

    @Test
    void aClusterOfNodesWithNoPersistenceGivesOneWarning() {
        assertThat(warnings(Fixtures.CLUSTER.get().uri()))
                .singleElement()
                .asString()
                .contains("appendonly yes");
    }

    private static List<String> warnings(String uri) {
        var printed = new ByteArrayOutputStream();
        PrintStream original = System.err;
        System.setErr(new PrintStream(printed, true, UTF_8));
        try (Store store = Fixtures.open(uri)) {
            Fixtures.createCells(store, Fixtures.unique(), 100);
            Fixtures.createCells(store, Fixtures.unique(), 100);
        } finally {
            System.setErr(original);
        }
        return printed.toString(UTF_8)
                .lines()
                .filter(line -> line.contains("WARN"))
                .toList();
    }
}
