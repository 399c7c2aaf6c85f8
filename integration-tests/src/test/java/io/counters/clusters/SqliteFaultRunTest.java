package io.counters.clusters;

import io.counters.OutcomeUnknownException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnLinux
class SqliteFaultRunTest {
    /** The size of the log's index, a file that readers need too. */
    private static final int INDEX_BYTES = 32 * 1024;

    @Test
    void countsRightThroughFaults(@TempDir Path folder) throws Exception {
        List<Fault> faults = List.of(
                new Fault("kill -9 of a writer", 50, SqliteFaultRunTest::killWriter),
                new Fault("frozen writer", 120, SqliteFaultRunTest::freezeWriter),
                new Fault("full disk", 30, SqliteFaultRunTest::fillDisk));
        new FaultRun("sqlite", "sqlite:" + folder.resolve("counters.db"), 60, faults).check();
    }

    private static void killWriter(Clients clients) throws InterruptedException, IOException {
        ClientProcess writer = clients.any();
        clients.strike(writer::kill);
        clients.replace(writer);
    }

    private static void freezeWriter(Clients clients) throws InterruptedException {
        ClientProcess writer = clients.any();
        clients.strike(() -> writer.signal("STOP"));
        try {
            Thread.sleep(ClientMain.LATE.toMillis());
        } finally {
            writer.signal("CONT");
        }
    }

    /** The first limit cuts a transaction short somewhere in the write-ahead log. The second leaves no room at all. */
    private static void fillDisk(Clients clients) throws InterruptedException {
        String bytes = String.valueOf(clients.random.nextInt(INDEX_BYTES, 1 << 20));
        clients.strike(() -> clients.each(client -> client.limitFileSize(bytes)));
        clients.strike(() -> clients.each(client -> client.limitFileSize(String.valueOf(INDEX_BYTES))));
        // SQLite takes the limit's EFBIG for an I/O error, after which a commit may have happened.
        clients.expectReadOnly(OutcomeUnknownException.class);
        clients.each(client -> client.limitFileSize("unlimited"));
    }
}
