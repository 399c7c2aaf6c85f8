package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.LatchAbortedException;
import io.counters.LatchLevel;
import io.counters.LatchNotFoundException;
import io.counters.LatchOptions;
import io.counters.core.DistributedCounters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** XDC latches on two sites whose replication is late and out of order. */
@ParameterizedClass(name = "seed {0}")
@MethodSource("seeds")
class ReplicatedLatchTest {
    private static final LatchOptions XDC =
            LatchOptions.defaults().withLevel(LatchLevel.XDC).withSites("east", "west");
    private static final Duration HOUR = Duration.ofHours(1);

    private final SettableClock clock = SettableClock.startingNow();
    private final Random random;
    private final Replication replication;
    private final Counters east;
    private final Counters west;

    ReplicatedLatchTest(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        replication = new Replication(random, "east", "west");
        east = client(0, "east");
        west = client(1, "west");
    }

    static LongStream seeds() {
        return LongStream.range(0, 40);
    }

    @AfterEach
    void closeClients() {
        east.close();
        west.close();
    }

    @Test
    void aCountDownLatchNeverOpensEarlyCountsEachTaskOnceAndOpensInTheEnd() {
        List<String> tasks = Subject.numbered("task", 6);
        AtomicLong left = new AtomicLong(tasks.size() + 2);
        List<DistributedCountDownLatch> sites =
                List.of(east.createCountDownLatch("job", left.get(), XDC), west.getCountDownLatch("job"));
        assertThatThrownBy(sites.get(1)::countDown).isInstanceOf(LatchNotFoundException.class);
        replication.catchUp();
        List<CompletableFuture<Void>> waiters =
                sites.stream().map(DistributedCountDownLatch::awaitAsync).toList();
        Runnable neverEarly = () -> {
            sites.forEach(site -> assertThat(site.getCount()).isGreaterThanOrEqualTo(left.get()));
            assertStillClosed(left.get() > 0, sites, waiters);
        };
        Set<String> finished = new HashSet<>();
        List<Runnable> reports = new ArrayList<>();
        for (String task : tasks) {
            random.ints(1 + random.nextInt(3), 0, 2)
                    .forEach(site -> reports.add(() -> {
                        boolean first = finished.add(task);
                        assertThat(sites.get(site).countDown(task) || !first)
                                .as("the first report of a task counts")
                                .isTrue();
                        left.addAndGet(first ? -1 : 0);
                    }));
        }
        random.ints(2, 0, 2)
                .forEach(site -> reports.add(() -> {
                    sites.get(site).countDown();
                    left.decrementAndGet();
                }));
        Collections.shuffle(reports, random);

        for (Runnable report : reports) {
            report.run();
            lag(neverEarly);
        }
        replication.catchUp(neverEarly);

        assertThat(waiters).allSatisfy(waiter -> assertThat(waiter).succeedsWithin(Subject.PATIENCE));
        assertThat(sites)
                .allSatisfy(site -> assertThat(site.finishedTasks()).containsExactlyInAnyOrderElementsOf(tasks));
    }

    @Test
    void anUpDownLatchCountedUpAtTheWaitersSiteNeverOpensEarlyAndOpensInTheEnd() {
        List<DistributedCountUpDownLatch> sites = new ArrayList<>(
                List.of(east.getOrCreateCountUpDownLatch("job", 0, XDC), west.getCountUpDownLatch("job")));
        replication.catchUp();
        Collections.shuffle(sites, random);
        DistributedCountUpDownLatch home = sites.get(0);
        Iterator<String> unborn = Subject.numbered("task", 8).iterator();
        List<String> pending = new ArrayList<>(home.countUpAll(List.of(unborn.next())));
        CompletableFuture<Void> waiter = home.awaitAsync();
        Runnable neverEarly = () -> {
            assertThat(home.getCount()).isGreaterThanOrEqualTo(pending.size());
            assertStillClosed(!pending.isEmpty(), List.of(home), List.of(waiter));
        };

        while (!pending.isEmpty()) {
            for (int children = 1 + random.nextInt(2); children > 0 && unborn.hasNext(); children--) {
                pending.addAll(home.countUpAll(List.of(unborn.next())));
            }
            lag(neverEarly);
            String task = pending.remove(random.nextInt(pending.size()));
            random.ints(1 + random.nextInt(2), 0, 2)
                    .forEach(site -> sites.get(site).countDown(task));
            lag(neverEarly);
        }
        replication.catchUp(neverEarly);

        assertThat(waiter).succeedsWithin(Subject.PATIENCE);
        assertThat(sites).allSatisfy(site -> assertThat(site.getCount()).isZero());
    }

    @Test
    void anAbortReachesTheOtherSite() {
        List<DistributedCountDownLatch> sites =
                new ArrayList<>(List.of(east.createCountDownLatch("job", 3, XDC), west.getCountDownLatch("job")));
        replication.catchUp();
        Collections.shuffle(sites, random);
        CompletableFuture<Void> waiter = sites.get(0).awaitAsync();
        sites.get(1).countDown("A");
        lag(() -> {});

        sites.get(1).abort("stop");
        sites.get(0).countDown("B");
        replication.catchUp();

        assertThatThrownBy(() -> Subject.resultOf(waiter)).isInstanceOf(LatchAbortedException.class);
        sites.forEach(site -> LatchCalls.assertAllAborted(site, "stop"));
    }

    @Test
    void writesAtEitherSiteKeepItAliveAndThenItExpiresAtBoth() {
        List<DistributedCountDownLatch> sites = List.of(
                east.createCountDownLatch("job", 9, XDC.withExpireAfterWrite(HOUR)), west.getCountDownLatch("job"));
        replication.catchUp();
        List<CompletableFuture<Void>> waiters =
                sites.stream().map(DistributedCountDownLatch::awaitAsync).toList();
        for (String task : Subject.numbered("task", 4)) {
            clock.advance(HOUR.minusMinutes(1));
            sites.get(random.nextInt(2)).countDown(task);
            replication.catchUp(
                    () -> sites.forEach(site -> assertThat(site.getCount()).isGreaterThanOrEqualTo(5)));
        }
        assertThat(sites).allSatisfy(site -> assertThat(site.getCount()).isEqualTo(5));

        clock.advance(HOUR);

        sites.forEach(LatchCalls::assertAllNotFound);
        replication.catchUp();
        waiters.forEach(waiter ->
                assertThatThrownBy(() -> Subject.resultOf(waiter)).isInstanceOf(LatchNotFoundException.class));
    }

    @Test
    void aDeletionThatArrivesPiecemealNeverOpensIt() {
        List<DistributedCountDownLatch> sites =
                List.of(east.createCountDownLatch("job", 3, XDC), west.getCountDownLatch("job"));
        replication.catchUp();
        Stream.of("A", "B").forEach(task -> sites.forEach(site -> site.countDown(task)));
        replication.catchUp();
        int deleter = random.nextInt(2);
        DistributedCountDownLatch remote = sites.get(1 - deleter);
        CompletableFuture<Void> waiter = remote.awaitAsync();

        List.of(east, west).get(deleter).admin().deleteLatch("job");
        replication.catchUp(() -> assertThat(catchThrowable(
                        () -> assertThat(remote.await(Duration.ZERO)).isFalse()))
                .satisfiesAnyOf(
                        e -> assertThat(e).isNull(), e -> assertThat(e).isInstanceOf(LatchNotFoundException.class)));

        assertThatThrownBy(() -> Subject.resultOf(waiter)).isInstanceOf(LatchNotFoundException.class);
    }

    private void lag(Runnable check) {
        check.run();
        while (random.nextInt(5) < 3 && replication.deliverOne()) {
            check.run();
        }
    }

    private static void assertStillClosed(
            boolean workIsLeft,
            List<? extends DistributedCountDownLatch> sites,
            List<CompletableFuture<Void>> waiters) {
        if (workIsLeft) {
            assertThat(sites)
                    .allSatisfy(site -> assertThat(site.await(Duration.ZERO)).isFalse());
            assertThat(waiters).noneMatch(CompletableFuture::isDone);
        }
    }

    private Counters client(int index, String site) {
        FaultyStore store = FaultyStore.wrapping(replication.site(index));
        store.hideWatches();
        return DistributedCounters.builder()
                .store(store)
                .site(site)
                .clock(clock)
                .timeout(Subject.PATIENCE)
                .pollInterval(Duration.ofMillis(5))
                .build();
    }
}
