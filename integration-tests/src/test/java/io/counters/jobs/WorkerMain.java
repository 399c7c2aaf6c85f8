package io.counters.jobs;

import io.counters.DistributedCountDownLatch;
import io.counters.processes.Tasks;
import io.counters.stores.PatientClient;
import java.util.concurrent.CountDownLatch;

/** A job's worker. Its arguments are the store and the latch. The final step lasts until it is given {@link #FINISH}. */
final class WorkerMain {
    enum Event {
        STEP_BEGAN,
        STEP_INTERRUPTED,
        STEP_COMPLETED
    }

    static final String FINISH = "finish";

    private static final CountDownLatch mayFinish = new CountDownLatch(1);

    private WorkerMain() {}

    static boolean fails(String task) {
        return task.endsWith("07");
    }

    public static void main(String[] arguments) {
        DistributedCountDownLatch job =
                PatientClient.builder().uri(arguments[0]).build().getCountDownLatch(arguments[1]);
        job.getCount();
        Tasks.serve(task -> handle(job, task));
    }

    private static void handle(DistributedCountDownLatch job, String task) throws InterruptedException {
        if (task.equals(FINISH)) {
            mayFinish.countDown();
            return;
        }
        var unused = fails(task) ? job.fail(task, "its name ends in 07") : job.countDown(task);
        if (job.runOnceIfOpen(() -> step(task))) {
            Tasks.report(Event.STEP_COMPLETED, task);
        }
    }

    private static void step(String task) {
        Tasks.report(Event.STEP_BEGAN, task);
        try {
            mayFinish.await();
        } catch (InterruptedException e) {
            Tasks.report(Event.STEP_INTERRUPTED, task);
        }
    }
}
