package io.counters.processes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** A worker process's end of a {@link WorkQueue}: tasks come as lines of its input, and reports go to its output. */
public final class Tasks {
    enum Event {
        READY,
        ACKNOWLEDGED,
        FAILED
    }

    /** Does one task. */
    public interface Handler {
        void handle(String task) throws InterruptedException;
    }

    private Tasks() {}

    /** Handles each task on a thread of its own, and ends the process when its input ends. */
    public static void serve(Handler handler) {
        report(Event.READY, "");
        Executor threads = Executors.newCachedThreadPool();
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .forEach(task -> threads.execute(() -> handle(handler, task)));
        System.exit(0);
    }

    private static void handle(Handler handler, String task) {
        try {
            handler.handle(task);
            report(Event.ACKNOWLEDGED, task);
        } catch (InterruptedException | RuntimeException e) {
            e.printStackTrace();
            report(Event.FAILED, task);
        }
    }

    public static void report(Enum<?> event, String text) {
        System.out.println(event.name() + " " + text);
    }
}
