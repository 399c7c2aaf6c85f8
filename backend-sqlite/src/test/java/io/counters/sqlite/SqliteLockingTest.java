package io.counters.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.core.DistributedCounters;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.NewCell;
import io.counters.spi.Store;
import io.counters.spi.StoreUri;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SqliteLockingTest {
    private static final Duration AMPLE = Duration.ofSeconds(60);

    private final List<Process> processes = new ArrayList<>();
    private Path file;
    private Store store;

    /** Says that it is ready, waits for a byte, then increments and prints each value. */
    static final class Incrementer {
        public static void main(String[] args) throws IOException {
            try (Counters counters =
                    DistributedCounters.builder().uri(args[0]).timeout(AMPLE).build()) {
                counters.atomicLong("a");
                System.out.println("ready");
                System.in.read();
                for (int i = Integer.parseInt(args[1]); i > 0; i--) {
                    System.out.println(counters.atomicLong("a").increment());
                }
            }
        }
    }

    @BeforeEach
    void open(@TempDir Path folder) {
        file = folder.resolve("c.db");
        store = new SqliteProvider().open(StoreUri.parse("sqlite:" + file));
    }

    @AfterEach
    void close() {
        processes.forEach(Process::destroyForcibly);
        store.close();
    }

    @Test
    void processesThatCreateTheFileAtOnceGetUniqueValues() throws IOException {
        startIncrementers(3, 100);

        assertThat(processes.stream().flatMap(p -> p.inputReader().lines()).map(Long::valueOf))
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.rangeClosed(1, 300).boxed().toList());
    }

    @Test
    void aWriterThatNeverRestsLetsOthersInAndLosesNothingWhenKilled() throws Exception {
        startIncrementers(1, Integer.MAX_VALUE);
        Process rival = processes.get(0);
        rival.inputReader().readLine();
        FutureTask<Long> acknowledged =
                new FutureTask<>(() -> 1 + rival.inputReader().lines().count());
        new Thread(acknowledged).start();

        try (Counters counters = DistributedCounters.open("sqlite:" + file)) {
            var counter = counters.atomicLong("a");
            for (int turn = 0; turn < 20; turn++) {
                long mine = counter.increment();
                await().pollInterval(Duration.ofMillis(1)).until(() -> counter.get() > mine);
            }
            rival.toHandle().destroyForcibly();
            long known = acknowledged.get() + 20;

            assertThat(counter.increment() - 1).isBetween(known, known + 1);
        }
    }

    @Test
    void whileAnotherHoldsTheWriteLockWritesEndByTheirDeadlineAndReadsGoOn() throws SQLException {
        create("old", AMPLE);
        try (Connection other = Sql.connect(file)) {
            Sql.run(other, "BEGIN IMMEDIATE");
            FutureTask<Cell> patient = waitingCreate("patient");

            assertThatThrownBy(() -> create("hasty", Duration.ofMillis(100)))
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasMessageContaining("locked");
            try (Store fresh = new SqliteProvider().open(StoreUri.parse("sqlite:" + file))) {
                assertThat(fresh.read(Set.of("old"), Deadline.after(AMPLE))).containsOnlyKeys("old");
                assertThatThrownBy(() -> fresh.remove("old", 1, Deadline.after(Duration.ofMillis(100))))
                        .isInstanceOf(StoreUnavailableException.class);
            }

            Sql.run(other, "ROLLBACK");
            assertThat(patient).succeedsWithin(AMPLE);
        }
        assertThat(Sql.rows(file, "SELECT key FROM counters_cells")).containsExactly("old", "patient");
    }

    @Test
    void aDamagedCellFailsNoOtherWriteOfItsTransaction() throws SQLException {
        create("damaged", AMPLE);
        try (Connection other = Sql.connect(file)) {
            Sql.run(other, "UPDATE counters_cells SET value = 'x'; BEGIN IMMEDIATE");
            FutureTask<Cell> before = waitingCreate("before");
            FutureTask<Cell> damaged = waitingCreate("damaged");
            FutureTask<Cell> after = waitingCreate("after");
            Sql.run(other, "ROLLBACK");

            assertThat(before).succeedsWithin(AMPLE);
            assertThat(after).succeedsWithin(AMPLE);
            assertThatThrownBy(damaged::get).hasCauseInstanceOf(StoreRejectedException.class);
        }
        assertThat(Sql.rows(file, "SELECT count(*) FROM counters_cells")).containsExactly("3");
    }

    private Cell create(String key, Duration timeout) {
        return store.create(new NewCell(key, 0, Map.of(), Instant.now(), Optional.empty()), Deadline.after(timeout));
    }

    private FutureTask<Cell> waitingCreate(String key) {
        FutureTask<Cell> task = new FutureTask<>(() -> create(key, AMPLE));
        Thread thread = new Thread(task);
        thread.start();
        await().until(() -> thread.getState() == Thread.State.TIMED_WAITING);
        return task;
    }

    private void startIncrementers(int count, int increments) throws IOException {
        for (int i = 0; i < count; i++) {
            processes.add(ChildJvm.of(Incrementer.class, "sqlite:" + file, Integer.toString(increments))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start());
        }
        for (Process process : processes) {
            assertThat(process.inputReader().readLine()).isEqualTo("ready");
        }
        for (Process process : processes) {
            process.getOutputStream().close();
        }
    }
}
