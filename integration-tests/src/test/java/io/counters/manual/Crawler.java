package io.counters.manual;

import io.counters.Counters;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

class Crawler {
    static boolean coordinate(Counters counters, String start, Consumer<String> queue) throws InterruptedException {
        var latch = counters.getOrCreateCountUpDownLatch("crawl");
        latch.countUpAll(List.of(start)).forEach(queue);
        return latch.await(Duration.ofMinutes(1));
    }

    /** Acknowledge the message only after this returns. */
    static void onPage(Counters counters, String page, List<String> links, Consumer<String> queue) {
        var latch = counters.getCountUpDownLatch("crawl");
        if (!latch.isFinished(page)) {
            latch.countUpAll(links).forEach(queue);
            latch.countDown(page);
        }
    }
}
