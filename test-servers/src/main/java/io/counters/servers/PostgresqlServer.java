package io.counters.servers;

import static java.nio.file.StandardOpenOption.APPEND;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/**
 * A real PostgreSQL that syncs each commit. Node 0 starts as the primary, and node 1 is its standby if one was asked
 * for. Its URIs name every node and the superuser {@code postgres}. That role has no password, and any other needs one.
 */
public final class PostgresqlServer extends Server {
    private static final String ACCESS = """
            host all,replication postgres 127.0.0.1/32 trust
            host all all 127.0.0.1/32 scram-sha-256
            """;

    private final Builder settings;
    private final Path programs;
    private @Nullable Certificates certificates;
    private @Nullable FaultyProxy replication;

    private PostgresqlServer(Builder settings, Path programs) {
        super("postgresql", settings.standby ? 2 : 1);
        this.settings = settings;
        this.programs = programs;
    }

    /** Starts one node: {@code postgres} from the PATH, else Debian's newest, else aborts the test. */
    public static PostgresqlServer start() {
        return builder().start();
    }

    /** Begins with one node and no TLS. */
    public static Builder builder() {
        return new Builder();
    }

    /** The settings of a server. */
    public static final class Builder {
        private final List<String> lines = new ArrayList<>();
        private boolean standby;
        private boolean synchronous;
        private boolean tls;

        private Builder() {}

        /** Adds lines to each node's postgresql.conf, such as {@code max_connections=700}. */
        public Builder settings(String... lines) {
            this.lines.addAll(List.of(lines));
            return this;
        }

        /** Adds a streaming standby that commits do not wait for. */
        public Builder standby() {
            standby = true;
            return this;
        }

        /** Adds a streaming standby that each commit waits for. */
        public Builder synchronousStandby() {
            synchronous = true;
            return standby();
        }

        /** Offers TLS. The role {@code client}, once it is created, logs in with the client's certificate. */
        public Builder tls() {
            tls = true;
            return this;
        }

        /** Starts the server, and waits until any standby streams. */
        public PostgresqlServer start() {
            Path programs = programs();
            PostgresqlServer server = Server.start(() -> new PostgresqlServer(this, programs));
            if (standby) {
                server.awaitReplication();
            }
            return server;
        }
    }

    /** Returns the URL with which the JDBC driver finds the primary. */
    public String jdbcUrl() {
        return "jdbc:postgresql://" + address() + "/postgres?user=postgres"
                + (settings.standby ? "&targetServerType=primary" : "");
    }

    /** Returns the files that a client of a server with {@link Builder#tls} needs. */
    public Certificates certificates() {
        if (certificates == null) {
            throw new IllegalStateException("This server was started without tls()");
        }
        return certificates;
    }

    /** As {@link #sql(int, String)}, on node 0. */
    public String sql(String statement) {
        return sql(0, statement);
    }

    /** Runs SQL as the superuser, and returns a line for each row, with {@code |} between columns. */
    public String sql(int node, String statement) {
        String target = "hostaddr=%s port=%d user=postgres dbname=postgres sslmode=disable gssencmode=disable"
                .formatted(Loopback.HOST, ports().get(node));
        return Programs.run(folder, List.of(program("psql"), "-XAtq", "-d", target, "-c", statement))
                .strip();
    }

    /** Waits until the standby has replayed all that the primary has committed so far. */
    public void awaitReplication() {
        String caughtUp = "SELECT replay_lsn >= '%s' AND sync_state = '%s' FROM pg_stat_replication"
                .formatted(sql("SELECT pg_current_wal_flush_lsn()"), settings.synchronous ? "sync" : "async");
        processes.get(1).await(() -> sql(caughtUp).contains("t"));
    }

    /** Discards from now on whatever the primary sends to the standby. */
    public void cutReplication() {
        if (replication == null) {
            throw new IllegalStateException("This server was started without a standby");
        }
        replication.blackHole();
    }

    /** Makes the standby a primary, and waits until it takes writes. Kill node 0 first, and do not restart it. */
    public void promote() {
        sql(1, "SELECT pg_promote(false)");
        processes.get(1).await(() -> sql(1, "SELECT pg_is_in_recovery()").equals("f"));
    }

    @Override
    void launch() throws IOException {
        if (settings.tls) {
            certificates = Certificates.generate(folder);
        }
        Unprivileged.handOver(folder);
        Programs.run(
                folder,
                Unprivileged.command(
                        program("initdb"), "-D", "node0", "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync"));
        Files.writeString(
                folder.resolve("node0/pg_hba.conf"),
                (settings.tls ? "hostssl all client 127.0.0.1/32 cert\n" : "") + ACCESS);
        Files.write(folder.resolve("node0/postgresql.conf"), configuration(), APPEND);
        if (settings.standby) {
            Programs.run(folder, List.of("cp", "-Rp", "node0", "node1"));
            Files.createFile(folder.resolve("node1/standby.signal"));
        }
        spawnNode(0, "synchronous_standby_names=" + (settings.synchronous ? "*" : ""));
        if (settings.standby) {
            awaitReady(0);
            FaultyProxy link = FaultyProxy.to(port());
            onClose(link::close);
            replication = link;
            spawnNode(1, "primary_conninfo=hostaddr=" + Loopback.HOST + " port=" + link.port() + " user=postgres");
        }
    }

    private List<String> configuration() {
        var lines = new ArrayList<>(List.of(
                "listen_addresses='" + Loopback.HOST + "'",
                "unix_socket_directories=''",
                // In the data folder, so that a killed server leaves nothing elsewhere.
                "dynamic_shared_memory_type=mmap",
                "max_connections=200",
                "wal_keep_size=1GB",
                "wal_retrieve_retry_interval=200ms"));
        if (settings.tls) {
            lines.addAll(List.of(
                    "ssl=on",
                    "ssl_cert_file='../server.pem'",
                    "ssl_key_file='../server.key'",
                    "ssl_ca_file='../ca.pem'"));
        }
        lines.addAll(settings.lines);
        return lines;
    }

    private void spawnNode(int node, String setting) {
        String port = ports().get(node).toString();
        processes.add(new ForkingProcess(
                "postgres-" + node,
                folder,
                Unprivileged.command(program("postgres"), "-D", "node" + node, "-p", port, "-c", setting)));
    }

    @Override
    void awaitReady(int node) {
        awaitLog(node, "database system is ready to accept");
    }

    @Override
    String uriAt(String addresses) {
        return "postgresql://postgres@" + addresses + "/postgres"
                + (certificates == null ? "" : "?tls-ca=" + certificates.ca());
    }

    private String program(String name) {
        return programs.resolve(name).toString();
    }

    private static Path realFolder(Path program) {
        try {
            return program.toRealPath().resolveSibling("");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path programs() {
        return Programs.find("postgres")
                .map(PostgresqlServer::realFolder)
                .or(() -> Optional.ofNullable(new File("/usr/lib/postgresql").listFiles()).stream()
                        .flatMap(Arrays::stream)
                        .map(version -> version.toPath().resolve("bin"))
                        .filter(bin -> Files.isExecutable(bin.resolve("postgres")))
                        .max(Comparator.naturalOrder()))
                .orElseThrow(() -> new TestAbortedException(Programs.missing("postgres", "Debian's postgresql")));
    }
}
