package io.counters.clusters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.history.Journal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * A client process. It takes commands on standard input, and ends when that does. Its journal and {@link Events} go to
 * standard output, a pipe, which no file-size limit affects.
 */
final class ClientMain {
    static final Duration TIMEOUT = Duration.ofSeconds(2);

    /** Long enough for a client to give up on its first attempt, and to send a second. */
    static final Duration LATE = TIMEOUT.dividedBy(4);

    static final Duration SURGE = Duration.ofMillis(80);
    private static final int THREADS = 4;
    private static final Duration TIME_TO_TIDY_UP = Duration.ofSeconds(30);

    private final Leftovers leftovers = new Leftovers();
    private final Counters counters;
    private final Workload workload;
    private final long meanPause;
    private final List<Thread> load =
            Stream.generate(() -> new Thread(this::work, "load")).limit(THREADS).toList();
    private volatile int round;
    private volatile long surgeEnds = System.nanoTime();
    private volatile boolean stopping;

    private ClientMain(String uri, int callsPerSecond) throws IOException {
        meanPause = Duration.ofSeconds(THREADS).dividedBy(callsPerSecond).toNanos();
        counters = DistributedCounters.builder().uri(uri).timeout(TIMEOUT).build();
        counters.onConnectionState(state -> Events.send("told " + state));
        counters.onBackgroundError(
                error -> Events.send("error " + error.getClass().getSimpleName()));
        workload = new Workload(counters, new Journal(Path.of("/dev/stdout")));
    }

    /** Takes the store's URI and the calls to make in a second. */
    public static void main(String[] arguments) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> crash(failure));
        // Commands have a thread of their own, so that one that is stuck does not outlive the driver.
        ExecutorService commands = Executors.newSingleThreadExecutor();
        commands.execute(() -> {});
        var client = new ClientMain(arguments[0], Integer.parseInt(arguments[1]));
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .forEach(command -> commands.execute(() -> client.obey(command)));
        Runtime.getRuntime().halt(0);
    }

    private static void crash(Throwable failure) {
        failure.printStackTrace();
        Runtime.getRuntime().halt(1);
    }

    private void obey(String command) {
        try {
            switch (command) {
                case "surge" -> {
                    surgeEnds = System.nanoTime() + SURGE.toNanos();
                    load.forEach(LockSupport::unpark);
                }
                case "write" -> workload.increment();
                case "read" -> workload.read();
                case "state" -> Events.send("state " + counters.connectionState());
                case "finish" -> workload.finish(round);
                case "close" -> close();
                default -> begin(Integer.parseInt(command));
            }
        } catch (IOException | InterruptedException e) {
            crash(e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed wait ends the process.
    private void begin(int next) {
        workload.join(next).whenComplete((open, failure) -> {
            if (failure != null) {
                crash(failure);
            }
            Events.send("opened");
        });
        boolean first = round == 0;
        round = next;
        if (first) {
            load.forEach(Thread::start);
        }
        Events.send("waiting");
    }

    private void work() {
        boolean keepsBatchesInFlight = Thread.currentThread().equals(load.get(0));
        while (!stopping) {
            if (keepsBatchesInFlight && System.nanoTime() <= surgeEnds) {
                workload.burst();
            } else {
                workload.step(round);
            }
            if (System.nanoTime() > surgeEnds) {
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(2 * meanPause));
            }
        }
    }

    private void close() throws IOException, InterruptedException {
        stopping = true;
        for (Thread thread : load) {
            thread.join();
        }
        counters.close();
        long deadline = System.nanoTime() + TIME_TO_TIDY_UP.toNanos();
        while (!leftovers.find().isEmpty() && System.nanoTime() < deadline) {
            Thread.sleep(100);
        }
        Events.send("closed, leaving " + leftovers.find());
    }
}
