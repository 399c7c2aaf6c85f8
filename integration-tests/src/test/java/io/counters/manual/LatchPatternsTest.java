package io.counters.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.counters.Counters;
import io.counters.LatchOptions;
import io.counters.LatchProgress;
import io.counters.core.DistributedCounters;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class LatchPatternsTest {
    private final BlockingQueue<String> queue = new LinkedBlockingQueue<>();

    @AutoClose
    private final Counters counters = DistributedCounters.open("memory:");

    @ParameterizedTest
    @ValueSource(strings = {"FanOut", "QueueWorker", "Crawler", "TwoSites"})
    void theManualShowsTheCodeThatRunsHere(String pattern) throws IOException {
        assertThat(Manual.blocks("docs/latches.md", "java")).contains(Manual.example(pattern));
    }

    @Test
    void aFanOutEndsWithItsLastFileAlthoughEachArrivesTwice() throws Exception {
        var coordinator = start(() -> FanOut.coordinate(counters, "job", Set.of("a", "b", "c"), queue::add));
        List<String> converted = new ArrayList<>();

        for (int left = 3; left > 0; left--) {
            String file = queue.take();
            assertThat(counters.getCountDownLatch("job").getCount()).isEqualTo(left);
            FanOut.onMessage(counters, "job", file, converted::add);
            FanOut.onMessage(counters, "job", file, converted::add);
        }

        assertThat(coordinator.get()).isTrue();
        assertThat(converted).containsExactlyInAnyOrder("a", "b", "c");
    }

    private record Delivery(String job, String file, List<String> acknowledged) implements QueueWorker.Message {
        @Override
        public void acknowledge() {
            acknowledged.add(file);
        }
    }

    private static void convert(String file) throws IOException {
        if (file.equals("bad")) {
            throw new IOException();
        }
    }

    @Test
    void aRedeliveredMessageFinishesTheJobWhoseLastWorkerDiedInTheStep() throws Exception {
        counters.createCountDownLatch("job", 2);
        List<String> acknowledged = new ArrayList<>();
        List<LatchProgress> published = new ArrayList<>();
        Delivery last = new Delivery("job", "good", acknowledged);

        QueueWorker.onMessage(
                counters, new Delivery("job", "bad", acknowledged), LatchPatternsTest::convert, published::add);
        assertThatIllegalStateException()
                .isThrownBy(() -> QueueWorker.onMessage(counters, last, LatchPatternsTest::convert, progress -> {
                    throw new IllegalStateException("killed");
                }));
        assertThat(acknowledged).containsExactly("bad");
        QueueWorker.onMessage(counters, last, LatchPatternsTest::convert, published::add);
        QueueWorker.onMessage(counters, last, LatchPatternsTest::convert, published::add);

        assertThat(acknowledged).containsExactly("bad", "good", "good");
        assertThat(published).singleElement().matches(split -> split.succeeded() == 1 && split.failed() == 1);
    }

    @Test
    void theMessageThatAbortsAJobIsAcknowledgedAndNothingIsPublished() throws Exception {
        counters.createCountDownLatch("job", 1, LatchOptions.defaults().withMaxFailures(0));
        List<String> acknowledged = new ArrayList<>();
        List<LatchProgress> published = new ArrayList<>();

        QueueWorker.onMessage(
                counters, new Delivery("job", "bad", acknowledged), LatchPatternsTest::convert, published::add);

        assertThat(acknowledged).containsExactly("bad");
        assertThat(published).isEmpty();
    }

    @Test
    void aCrawlEndsWithItsLastPageAlthoughAWorkerDiesBeforeItQueuesTheLinks() throws Exception {
        Map<String, List<String>> web =
                Map.of("/", List.of("/a", "/b"), "/a", List.of("/", "/c"), "/b", List.of("/c"), "/c", List.of("/a"));
        var coordinator = start(() -> Crawler.coordinate(counters, "/", queue::add));
        String first = queue.take();
        assertThatIllegalStateException()
                .isThrownBy(() -> Crawler.onPage(counters, first, web.get(first), link -> {
                    throw new IllegalStateException("killed");
                }));
        var latch = counters.getCountUpDownLatch("crawl");

        for (String page = first; page != null; page = queue.poll()) {
            assertThat(latch.getCount() == 0).isEqualTo(latch.finishedTasks().count() == web.size());
            Crawler.onPage(counters, page, web.get(page), queue::add);
        }

        assertThat(coordinator.get()).isTrue();
        assertThat(latch.finishedTasks()).containsExactlyInAnyOrderElementsOf(web.keySet());
    }

    @Test
    void aJobOverTwoSitesCountsATaskThatBothReportOnce() throws Exception {
        try (Counters east = TwoSites.connect("memory:two-sites", "east");
                Counters west = TwoSites.connect("memory:two-sites", "west")) {
            assertThat(TwoSites.report(west, "shard-1")).isFalse();
            var latch = TwoSites.create(east, 2);

            assertThat(TwoSites.report(west, "shard-1")).isTrue();
            assertThat(TwoSites.report(east, "shard-1")).isTrue();
            assertThat(latch.getCount()).isEqualTo(1);

            TwoSites.report(west, "shard-2");
            assertThat(latch.await(Duration.ofMinutes(1))).isTrue();
        }
    }

    private static FutureTask<Boolean> start(Callable<Boolean> coordinator) {
        var task = new FutureTask<>(coordinator);
        new Thread(task).start();
        return task;
    }
}
