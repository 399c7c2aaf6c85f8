package io.counters.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.jobs.Worker.Report;
import io.counters.jobs.WorkerMain.Event;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** An at-least-once queue of tasks, and the worker processes that it feeds. It works only within a call. */
final class JobQueue implements AutoCloseable {
    private static final int MOST_IN_HAND = 64;
    private static final int PATIENCE_MINUTES = 3;

    final List<Worker> workers = new ArrayList<>();
    final Set<String> acknowledged = new HashSet<>();
    private final List<Worker> fed = new ArrayList<>();
    private final Deque<String> waiting = new ArrayDeque<>();
    private final BlockingQueue<Report> unread = new LinkedBlockingQueue<>();
    private final List<Report> others = new ArrayList<>();

    void startWorker(String uri, String latch, Path log) throws IOException {
        var worker = new Worker(uri, latch, log, unread::add);
        workers.add(worker);
        fed.add(worker);
    }

    void addAll(List<String> tasks) {
        waiting.addAll(tasks);
    }

    /** Gives the worker nothing more, and what it has not acknowledged to the others. */
    void giveUpOn(Worker worker) {
        fed.remove(worker);
        worker.inHand.forEach(waiting::addFirst);
    }

    /** Returns who has reported this event, in order. */
    List<Worker> reporters(Event event) {
        return others.stream()
                .filter(report -> report.event() == event)
                .map(Report::worker)
                .toList();
    }

    /** Returns with every worker's hands full, as far as the tasks go. */
    void runUntil(BooleanSupplier condition) throws InterruptedException {
        for (feed(); !condition.getAsBoolean(); feed()) {
            Report report = unread.poll(PATIENCE_MINUTES, TimeUnit.MINUTES);
            assertThat(report).as("any word from %s", workers).isNotNull();
            assertThat(report.event()).as("%s", report).isNotEqualTo(Event.FAILED);
            if (report.event() == Event.ACKNOWLEDGED) {
                report.worker().inHand.remove(report.task());
                acknowledged.add(report.task());
            } else {
                others.add(report);
            }
        }
    }

    private void feed() {
        for (Worker worker : fed) {
            while (worker.inHand.size() < MOST_IN_HAND && !waiting.isEmpty()) {
                worker.inHand.add(waiting.element());
                worker.send(waiting.remove());
            }
        }
    }

    @Override
    public void close() {
        workers.forEach(Worker::kill);
    }
}
