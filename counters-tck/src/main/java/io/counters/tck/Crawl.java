package io.counters.tck;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.DistributedCountUpDownLatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** A seeded crawl from an at-least-once queue, whose workers take turns step by step and crash between any two. */
final class Crawl {
    private static final int WORKERS = 4;

    private final Random random;
    private final String name;
    private final Map<String, List<String>> links = new HashMap<>();
    private final List<String> queue = new ArrayList<>();
    private final Set<String> finished = new HashSet<>();
    private int crashes;

    Crawl(int size, long seed) {
        random = new Random(seed);
        name = "crawl-" + seed;
        List<String> pages = Subject.numbered("/", size);
        pages.forEach(page -> links.put(page, new ArrayList<>()));
        for (int i = 1; i < size; i++) {
            String parent = pages.get(random.nextInt(1 + i / 4));
            linksOf(parent).add(pages.get(i));
            if (random.nextInt(8) == 0) {
                linksOf(parent).add(pages.get(random.nextInt(size)));
            }
        }
    }

    /** Crawls every page, and checks that the latch opens at the last one and no sooner. */
    void run(Counters coordinator, List<Counters> clients) {
        DistributedCountUpDownLatch latch = coordinator.getOrCreateCountUpDownLatch(name);
        queue.addAll(latch.countUpAll(List.of("/0")));
        Future<Void> waiter = latch.awaitAsync();
        List<Worker> workers = IntStream.range(0, WORKERS)
                .mapToObj(i -> new Worker(clients.get(i % clients.size()).getCountUpDownLatch(name)))
                .toList();

        while (!queue.isEmpty() || workers.stream().anyMatch(Worker::isBusy)) {
            int left = links.size() - finished.size();
            if (left > 0 && waiter.isDone()) {
                throw new AssertionError(name + " ended with " + left + " pages left");
            }
            workers.get(random.nextInt(WORKERS)).step();
            if (left == 2 && links.size() - finished.size() == 1) {
                assertThat(latch.getCount()).as("%s before its last page", name).isEqualTo(1);
            }
        }

        assertThat(finished.size()).as("pages of %s", name).isEqualTo(links.size());
        assertThat(waiter).as(name).succeedsWithin(Subject.PATIENCE);
        assertThat(latch.getCount()).isZero();
        assertThat(crashes).isPositive();
    }

    private List<String> linksOf(String page) {
        return requireNonNull(links.get(page));
    }

    private final class Worker {
        private final DistributedCountUpDownLatch latch;
        private final Deque<Runnable> steps = new ArrayDeque<>();
        private String page = "";

        Worker(DistributedCountUpDownLatch latch) {
            this.latch = latch;
        }

        boolean isBusy() {
            return !steps.isEmpty();
        }

        void step() {
            if (!isBusy()) {
                receive();
            } else if (random.nextInt(25) == 0) {
                crashes++;
                steps.clear();
                queue.add(page);
            } else {
                steps.remove().run();
            }
        }

        private void receive() {
            if (queue.isEmpty()) {
                return;
            }
            page = queue.remove(random.nextInt(queue.size()));
            steps.add(() -> latch.countUpAll(linksOf(page)).stream()
                    .sorted()
                    .forEach(link -> steps.addFirst(() -> queue.add(link))));
            steps.add(() ->
                    assertThat(latch.countDown(page)).as("%s of %s", page, name).isEqualTo(finished.add(page)));
            steps.add(this::acknowledge);
        }

        private void acknowledge() {
            if (random.nextInt(25) == 0) {
                queue.add(page);
            }
        }
    }
}
