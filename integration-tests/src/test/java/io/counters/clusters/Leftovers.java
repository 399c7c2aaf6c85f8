package io.counters.clusters;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the threads, network sockets and database files that this process has gained since it was made. */
final class Leftovers {
    /** The JDK's own threads, and those in static fields of the stores' clients: two cleaners and HBase's timers. */
    private static final Pattern SHARED_THREADS = Pattern.compile("(ForkJoinPool.commonPool|CompletableFutureDelay"
            + "|process reaper|Cleaner-0|.*StatisticsDataReferenceCleaner"
            + "|Async-Client-Retry-Timer|RpcClient-timer|Idle-Rpc-Conn-Sweeper).*");

    private final Set<Thread> threads = Thread.getAllStackTraces().keySet();
    private final Set<String> connections = connections();

    Leftovers() throws IOException {}

    List<String> find() throws IOException {
        List<String> found = new ArrayList<>(connections());
        found.removeAll(connections);
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !threads.contains(thread))
                .map(Thread::getName)
                .filter(SHARED_THREADS.asMatchPredicate().negate())
                .forEach(found::add);
        return found;
    }

    private static Set<String> connections() throws IOException {
        // The JDK keeps one Unix socket for itself.
        String unixSockets = Files.readString(Path.of("/proc/self/net/unix"));
        Set<String> open = new HashSet<>();
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            try {
                String target = Files.readSymbolicLink(descriptor.toPath()).toString();
                boolean network = target.startsWith("socket:")
                        && !Pattern.compile(" " + target.replaceAll("\\D", "") + "\\b")
                                .matcher(unixSockets)
                                .find();
                if (network || target.matches(".*\\.db(-wal|-shm)?( \\(deleted\\))?")) {
                    open.add(target);
                }
            } catch (NoSuchFileException closed) {
                // It was closed after the listing.
            }
        }
        return open;
    }
}
