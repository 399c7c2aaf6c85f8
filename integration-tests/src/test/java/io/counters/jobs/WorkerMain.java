package io.counters.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.core.DistributedCounters;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * A queue's worker. Its arguments are the store and the latch. It handles each task of its input on a thread of its own,
 * and prints an {@link Event} and the task. The final step lasts until the input has had the line {@link #FINISH}.
 */
final class WorkerMain {
    enum Event {
        READY,
        STEP_BEGAN,
        STEP_INTERRUPTED,
        STEP_COMPLETED,
        ACKNOWLEDGED,
        FAILED
    }

    static final String FINISH = "finish";

    private static final CountDownLatch mayFinish = new CountDownLatch(1);

    private WorkerMain() {}

    static boolean fails(String task) {
        return task.endsWith("07");
    }

    static Counters connect(String uri) {
        return DistributedCounters.builder()
                .uri(uri)
                .timeout(Duration.ofMinutes(2))
                .build();
    }

    public static void main(String[] arguments) throws IOException {
        DistributedCountDownLatch job = connect(arguments[0]).getCountDownLatch(arguments[1]);
        job.getCount();
        say(Event.READY, "");
        Executor threads = Executors.newCachedThreadPool();
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
            if (line.equals(FINISH)) {
                mayFinish.countDown();
            } else {
                threads.execute(() -> handle(job, line));
            }
        });
        System.exit(0);
    }

    private static void handle(DistributedCountDownLatch job, String task) {
        try {
            var unused = fails(task) ? job.fail(task, "its name ends in 07") : job.countDown(task);
            if (job.runOnceIfOpen(() -> step(task))) {
                say(Event.STEP_COMPLETED, task);
            }
            say(Event.ACKNOWLEDGED, task);
        } catch (InterruptedException | RuntimeException e) {
            e.printStackTrace();
            say(Event.FAILED, task);
        }
    }

    private static void step(String task) {
        say(Event.STEP_BEGAN, task);
        try {
            mayFinish.await();
        } catch (InterruptedException e) {
            say(Event.STEP_INTERRUPTED, task);
        }
    }

    private static void say(Event event, String task) {
        System.out.println(event + " " + task);
    }
}
