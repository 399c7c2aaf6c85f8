package io.counters.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.opentest4j.TestAbortedException;

/** A real PgBouncer that pools by transaction, and gives each transaction another connection to the server. */
public final class PgBouncer extends Server {
    private final String program;
    private final PostgresqlServer server;

    private PgBouncer(String program, PostgresqlServer server) {
        super("pgbouncer", 1);
        this.program = program;
        this.server = server;
    }

    /** Starts {@code pgbouncer} before node 0 of a server, which it never closes, or else aborts the test. */
    public static PgBouncer before(PostgresqlServer server) {
        Path program = Programs.find("pgbouncer")
                .or(() -> Optional.of(Path.of("/usr/sbin/pgbouncer")).filter(Files::isExecutable))
                .orElseThrow(() -> new TestAbortedException(Programs.missing("pgbouncer", "Debian's pgbouncer")));
        return start(() -> new PgBouncer(program.toString(), server));
    }

    /** Returns the URL for the JDBC driver. It leaves the driver's prepared statements on. */
    public String jdbcUrl() {
        return "jdbc:postgresql://" + address() + "/postgres?user=postgres";
    }

    @Override
    void launch() throws IOException {
        Files.writeString(folder.resolve("users.txt"), "\"postgres\" \"\"\n");
        Files.writeString(
                folder.resolve("pgbouncer.ini"), """
                [databases]
                * = host=%s port=%d
                [pgbouncer]
                listen_addr = %s
                listen_port = %d
                unix_socket_dir =
                auth_type = trust
                auth_file = users.txt
                pool_mode = transaction
                server_round_robin = 1
                server_login_retry = 1
                max_client_conn = 500
                ignore_startup_parameters = extra_float_digits
                """.formatted(Loopback.HOST, server.port(), Loopback.HOST, port()));
        Unprivileged.handOver(folder);
        spawn("pgbouncer", Unprivileged.command(program, "pgbouncer.ini"));
    }

    @Override
    void awaitReady(int node) {
        awaitLog(node, "process up");
    }

    @Override
    String uriAt(String addresses) {
        return "postgresql://postgres@" + addresses + "/postgres";
    }
}
