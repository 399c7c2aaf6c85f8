package io.counters.processes;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The queue's end of a process that serves {@link Tasks}. */
public final class Worker {
    final List<String> inHand = new ArrayList<>();

    /** The tasks that wait for this worker alone. */
    final Deque<String> reserved = new ArrayDeque<>();

    private final Path log;
    private final ChildJvm jvm;
    private final CompletableFuture<Void> drained;
    private volatile boolean killed;

    Worker(Path log, Consumer<Report> listener, Class<?> main, String... arguments) throws IOException {
        this.log = log;
        jvm = new ChildJvm(log, 256, main, arguments);
        drained = CompletableFuture.runAsync(() -> listen(listener), task -> new Thread(task, "worker-output").start());
    }

    private void listen(Consumer<Report> listener) {
        jvm.output()
                .lines()
                .map(line -> line.split(" ", 2))
                .forEach(words -> listener.accept(new Report(this, words[0], words[1])));
        if (!killed) {
            listener.accept(new Report(this, Tasks.Event.FAILED.name(), "the process has ended"));
        }
    }

    /** Returns the tasks that it was given and has not acknowledged. */
    public List<String> inHand() {
        return List.copyOf(inHand);
    }

    /** Gives it a task at once, however many it has. */
    public void give(String task) {
        inHand.add(task);
        jvm.send(task);
    }

    public void signal(String signal) {
        jvm.signal(signal);
    }

    /** Sends SIGKILL, and passes on all that it had reported. */
    public void kill() {
        killed = true;
        jvm.kill();
        drained.join();
    }

    @Override
    public String toString() {
        return "the worker with the log " + log;
    }
}
