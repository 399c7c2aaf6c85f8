package io.counters.manual;

import io.counters.Counters;
import io.counters.LatchOptions;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;

class FanOut {
    /** A restarted coordinator simply runs this again. */
    static boolean coordinate(Counters counters, String job, Set<String> files, Consumer<String> queue)
            throws InterruptedException {
        var options = LatchOptions.defaults().withExpireAfterWrite(Duration.ofDays(1));
        var latch = counters.getOrCreateCountDownLatch(job, files.size(), options);
        files.forEach(queue);
        return latch.await(Duration.ofMinutes(1));
    }

    /** Acknowledge the message only after this returns. */
    static void onMessage(Counters counters, String job, String file, Consumer<String> convert) {
        var latch = counters.getCountDownLatch(job);
        if (!latch.isFinished(file)) {
            convert.accept(file);
            latch.countDown(file);
        }
    }
}
