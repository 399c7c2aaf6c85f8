package io.counters.processes;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.processes.Tasks.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** An at-least-once queue of tasks, and the worker processes that it feeds. It works only within a call. */
public final class WorkQueue implements AutoCloseable {
    private static final int MOST_IN_HAND = 64;
    private static final int PATIENCE_MINUTES = 3;

    private final Consumer<Report> listener;
    private final List<Worker> workers = new ArrayList<>();
    private final List<Worker> fed = new ArrayList<>();
    private final Deque<String> waiting = new ArrayDeque<>();
    private final Set<String> acknowledged = new HashSet<>();
    private final BlockingQueue<Report> unread = new LinkedBlockingQueue<>();

    /** The listener gets what the tasks themselves report. */
    public WorkQueue(Consumer<Report> listener) {
        this.listener = listener;
    }

    /** Starts the workers, with their logs in this folder, and waits until they are ready. */
    public List<Worker> start(int count, Path folder, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        Files.createDirectories(folder);
        for (int i = 1; i <= count; i++) {
            workers.add(new Worker(folder.resolve("worker-" + i + ".log"), unread::add, main, arguments));
        }
        runUntil(() -> fed.size() == count);
        return List.copyOf(workers);
    }

    public void add(String task) {
        waiting.add(task);
    }

    public void addFor(Worker worker, String task) {
        worker.reserved.add(task);
    }

    /** Gives the worker nothing more, and what it has not acknowledged to the others. */
    public void giveUpOn(Worker worker) {
        fed.remove(worker);
        worker.inHand.forEach(waiting::addFirst);
    }

    public Set<String> acknowledged() {
        return Collections.unmodifiableSet(acknowledged);
    }

    /** Returns when no task waits, and the workers that it has not given up on have none in hand. */
    public void runUntilDone() throws InterruptedException {
        runUntil(() -> fed.stream().allMatch(worker -> worker.inHand.isEmpty()));
    }

    /** Returns with every worker's hands full, as far as the tasks go. */
    public void runUntil(BooleanSupplier condition) throws InterruptedException {
        for (feed(); !condition.getAsBoolean(); feed()) {
            Report report = unread.poll(PATIENCE_MINUTES, TimeUnit.MINUTES);
            assertThat(report).as("any word from %s", workers).isNotNull();
            if (report.is(Event.FAILED)) {
                throw new AssertionError(report.worker() + " failed: " + report.text());
            } else if (report.is(Event.READY)) {
                fed.add(report.worker());
            } else if (report.is(Event.ACKNOWLEDGED)) {
                report.worker().inHand.remove(report.text());
                acknowledged.add(report.text());
            } else {
                listener.accept(report);
            }
        }
    }

    private void feed() {
        for (Worker worker : fed) {
            for (Deque<String> tasks : List.of(worker.reserved, waiting)) {
                while (worker.inHand.size() < MOST_IN_HAND && !tasks.isEmpty()) {
                    worker.give(tasks.remove());
                }
            }
        }
    }

    @Override
    public void close() {
        workers.forEach(Worker::kill);
    }
}
