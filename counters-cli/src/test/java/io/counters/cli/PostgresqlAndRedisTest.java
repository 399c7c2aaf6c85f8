package io.counters.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.servers.DeadEnd;
import io.counters.servers.PgBouncer;
import io.counters.servers.PostgresqlServer;
import io.counters.servers.RedisCluster;
import io.counters.servers.RedisSentinels;
import io.counters.servers.RedisServer;
import io.counters.servers.Server;
import io.counters.servers.SharedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(600)
class PostgresqlAndRedisTest {
    @AutoClose
    private static final SharedServer<PostgresqlServer> POSTGRESQL = SharedServer.of(PostgresqlServer::start);

    @AutoClose
    private static final SharedServer<RedisServer> REDIS = SharedServer.of(RedisServer::start);

    private final String namespace = UUID.randomUUID().toString();

    @TempDir
    Path folder;

    @Test
    void theDemoIsRightOnPostgresql() throws IOException {
        assertDemoIsRight(POSTGRESQL.get().jdbcUrl());
    }

    @Test
    void theDemoIsRightOnRedis() throws IOException {
        assertDemoIsRight(REDIS.get().uri());
    }

    static Stream<Named<Supplier<Server>>> otherServers() {
        return Stream.of(
                Named.of("PgBouncer", () -> PgBouncer.before(POSTGRESQL.get())),
                Named.of("Valkey", () -> RedisServer.builder().valkey().start()),
                Named.of("Redis Cluster", RedisCluster::start),
                Named.of("Redis Sentinel", RedisSentinels::start));
    }

    @ParameterizedTest
    @MethodSource("otherServers")
    void theDemoIsRightOn(Supplier<Server> start) throws IOException {
        try (Server server = start.get()) {
            assertDemoIsRight(server.uri());
        }
    }

    @Test
    void aKeyCountsOnceOnItsWayFromOneStoreToTheOtherAndBackThroughABackup() {
        String postgresql = POSTGRESQL.get().jdbcUrl();
        String redis = REDIS.get().uri();
        String backup = folder.resolve("shop.db").toString();
        counters(postgresql, "add", "orders", "9007199254740993", "--key=first").prints("9007199254740993");

        counters(postgresql, "copy", "--to", redis).lines();
        counters(redis, "add", "orders", "2", "--key=second").prints("9007199254740995");
        counters(redis, "backup", backup).lines();
        counters(postgresql, "restore", backup, "--replace", "--yes").lines();

        counters(postgresql, "add", "orders", "9007199254740993", "--key=first").prints("9007199254740993");
        counters(postgresql, "add", "orders", "2", "--key=second").prints("9007199254740995");
        counters(postgresql, "get", "orders").prints("9007199254740995");
    }

    @Test
    void aSaleAndAQuotaThatBeganOnOneStoreGoOnInTheOther() {
        String postgresql = POSTGRESQL.get().jdbcUrl();
        String redis = REDIS.get().uri();
        String[] acquire = {"quota", "acquire", "api", "2", "--limit=3", "--refill=30d"};
        counters(postgresql, "stock", "create", "seats", "5").lines();
        counters(postgresql, "stock", "hold", "seats", "ann", "2", "1h").lines();
        counters(postgresql, acquire).prints("allowed: 1 left");

        counters(postgresql, "copy", "--to", redis).lines();

        counters(redis, "stock", "confirm", "seats", "ann").prints("confirmed: 2");
        counters(redis, "get", "seats", "--kind=stock").prints("3");
        counters(redis, acquire).printsAndFails(4, "refused: 1 left", "Try again");
    }

    @Test
    void postgresqlIsNamedWithoutItsPasswordAndItsDriverLogsNothing() throws Exception {
        POSTGRESQL.get().sql("CREATE ROLE ann LOGIN SUPERUSER PASSWORD 'hunter2'");
        String address = POSTGRESQL.get().address();

        assertOnlyTheCommandSpeaks("jdbc:postgresql://" + address + "/postgres?user=ann&password=", address);
    }

    @Test
    void redisIsNamedWithoutItsPasswordAndItsClientLogsNothing() throws Exception {
        REDIS.get().command("ACL", "SETUSER", "ann", "on", ">hunter2", "~*", "&*", "+@all");
        String address = REDIS.get().address();

        assertOnlyTheCommandSpeaks("redis://" + address + "?user=ann&password=", address);
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql://", "postgres://", " JDBC:PostgreSQL://", "redis://", "rediss://"})
    void noMessageAboutAUriShowsItsPassword(String start) {
        try (DeadEnd closed = DeadEnd.closedPort()) {
            String host = closed.address();
            assertFailsDiscreetly(start + "ann:hunter2@" + host + "/0", 7, host);
            assertFailsDiscreetly(start + host + "/0?user=ann&password=hunter2", 7, host);
            assertFailsDiscreetly(start + "ann:12/hunter2@" + host + "/0", 2, "%2F");
            assertFailsDiscreetly(start + host + "/0?password=a&hunter2=b", 2, "option");
        }
    }

    /** The demo compares its total with a direct count, and fails if they differ. */
    private void assertDemoIsRight(String uri) throws IOException {
        for (int i = 0; i < 40; i++) {
            Files.writeString(folder.resolve(i + ".txt"), "line\n".repeat(i));
        }

        Run demo = counters(uri, "demo", folder.toString());

        assertThat(demo.lines()).anyMatch(line -> line.contains("780"));
        assertThat(demo.err()).contains("://127.0.0.1:");
        counters(uri, "list", "--json").prints();
    }

    /** Libraries log to the standard error of the process, so the command needs one of its own. */
    private void assertOnlyTheCommandSpeaks(String uriUpToPassword, String address) throws Exception {
        Map<String, String> variables = Map.of("COUNTERS_NAMESPACE", namespace, "COUNTERS_TIMEOUT", "60s");

        Run right = ChildCommand.run(List.of(), variables, "add", "a", "2", "--store", uriUpToPassword + "hunter2");
        Run wrong = ChildCommand.run(List.of(), variables, "add", "a", "2", "--store", uriUpToPassword + "hunter3");

        assertThat(right.prints("2").err()).contains(address).hasLineCount(1).doesNotContain("hunter");
        assertThat(wrong.fails(8, "password").err()).hasLineCount(2).doesNotContain("hunter");
    }

    private static void assertFailsDiscreetly(String uri, int exit, String reason) {
        Run run = Run.script(uri, "get", "a", "--store-timeout=200ms");

        assertThat(run.exit()).as(run.err()).isEqualTo(exit);
        assertThat(run.err()).contains(reason).doesNotContain("hunter2", "\tat ");
    }

    private Run counters(String uri, String... arguments) {
        var all = new ArrayList<>(List.of("--store=" + uri, "--namespace=" + namespace, "--store-timeout=60s"));
        all.addAll(List.of(arguments));
        return Run.script("", all.toArray(String[]::new));
    }
}
