package io.counters.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** A server that works through processes of its own, as PostgreSQL does. A fault strikes them all. */
final class ForkingProcess extends ChildProcess {
    private final Path folder;

    ForkingProcess(String name, Path folder, List<String> command) {
        super(name, folder, command);
        this.folder = folder;
    }

    @Override
    void kill() {
        // Stopped, it forks no more, and does not see its workers die.
        super.signal("STOP");
        List<ProcessHandle> workers = workers();
        workers.forEach(ProcessHandle::destroyForcibly);
        super.kill();
        // A new server does not start while one of them holds the shared memory.
        while (!workers.stream().allMatch(ForkingProcess::hasEnded)) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    /** Lets the server free its shared memory, which would outlast a kill. */
    @Override
    void stop() {
        signal("CONT");
        super.signal("QUIT");
        awaitEnd();
        kill();
    }

    @Override
    void signal(String signal) {
        super.signal(signal);
        String pids =
                workers().stream().map(worker -> Long.toString(worker.pid())).collect(Collectors.joining(" "));
        if (!pids.isEmpty()) {
            // One of them may have just ended.
            Programs.run(folder, List.of("/bin/sh", "-c", "kill -" + signal + " " + pids + " || true"));
        }
    }

    /** Leaves out the shell that kills the server when the JVM dies. */
    private List<ProcessHandle> workers() {
        return children()
                .filter(child -> !child.info().command().orElse("").endsWith("sh"))
                .toList();
    }

    // An orphan counts as alive until it is reaped, which in a container may be never.
    private static boolean hasEnded(ProcessHandle worker) {
        try {
            return !worker.isAlive()
                    || Files.readString(Path.of("/proc/" + worker.pid() + "/stat"))
                            .contains(") Z ");
        } catch (IOException e) {
            return !worker.isAlive();
        }
    }
}
