package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.LatchAbortedException;
import io.counters.LatchAlreadyExistsException;
import io.counters.LatchLevel;
import io.counters.LatchNotFoundException;
import io.counters.LatchOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** XDC latches, with all their sites on one store. */
abstract class CrossSiteLatchContract extends Subject {
    private static final String EAST = "us-east-1a-primary";
    private static final String WEST = "eu/west,1#b";
    private static final LatchOptions XDC =
            LatchOptions.defaults().withLevel(LatchLevel.XDC).withSites(EAST, WEST, "idle");

    CrossSiteLatchContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void itIsCreatedOnceWithTheTotalAndOpensAtEverySite() {
        DistributedCountDownLatch east = clientAt(EAST).createCountDownLatch("job", 3, XDC);
        Counters westClient = clientAt(WEST);
        assertThatThrownBy(() -> westClient.createCountDownLatch("job", 3, XDC))
                .isInstanceOf(LatchAlreadyExistsException.class);
        DistributedCountDownLatch west = westClient.getOrCreateCountDownLatch("job", 3, XDC);
        DistributedCountDownLatch idle = clientAt("idle").getCountDownLatch("job");
        List<Future<Void>> waiters = List.of(east.awaitAsync(), west.awaitAsync(), idle.awaitAsync());

        east.countDown("A");
        west.countDown();
        assertThat(Stream.of(east, west, idle).map(DistributedCountDownLatch::getCount))
                .containsOnly(1L);
        assertThat(waiters).noneMatch(Future::isDone);
        assertThat(westClient.admin().describeLatch("job").countPerSite()).contains(entry(EAST, 2L), entry(WEST, -1L));

        west.countDown("B");
        assertThat(waiters).allSatisfy(waiter -> assertThat(waiter).succeedsWithin(PATIENCE));
        east.countDown();
        assertThat(west.getCount()).isZero();
    }

    @Test
    void aTaskReportedAtTwoSitesAtOnceCountsOnce() throws InterruptedException {
        DistributedCountDownLatch east = clientAt(EAST).createCountDownLatch("job", 2, XDC);
        FaultyStore store = faultyStore();
        DistributedCountDownLatch west =
                client(store, builder -> builder.site(WEST)).getCountDownLatch("job");
        store.network().before(Request::isChange, () -> east.countDown("A"));

        west.countDown("A");

        for (DistributedCountDownLatch site : List.of(east, west)) {
            assertThat(site.getCount()).isEqualTo(1);
            assertThat(site.await(Duration.ofMillis(20))).isFalse();
            assertThat(site.finishedTasks()).containsExactly("A");
        }
        west.countDown("B");
        assertThat(east.isFinished("B")).isTrue();
        assertThat(east.await(PATIENCE)).isTrue();
    }

    @Test
    void noRecordIsWrittenByTwoSites() {
        Map<String, Set<String>> writers = new ConcurrentHashMap<>();
        for (String site : List.of(EAST, WEST)) {
            FaultyStore store = faultyStore();
            store.network().observe(request -> {
                if (request.isChange()) {
                    writers.computeIfAbsent(request.key(), key -> ConcurrentHashMap.newKeySet())
                            .add(site);
                }
            });
            DistributedCountUpDownLatch latch = client(store, builder -> builder.site(site))
                    .getOrCreateCountUpDownLatch("job", 5, XDC.withExpireAfterWrite(HOUR));
            latch.countUp(site);
            latch.countDown(EAST);
            latch.countDown();
            if (site.equals(WEST)) {
                latch.abort("stop");
            }
        }

        assertThat(writers.values()).containsOnly(Set.of(EAST), Set.of(WEST));
    }

    @Test
    void aTaskStartedAtOneSiteCanFinishAtAnother() {
        DistributedCountUpDownLatch east = clientAt(EAST).getOrCreateCountUpDownLatch("job", 0, XDC);
        DistributedCountUpDownLatch west = clientAt(WEST).getCountUpDownLatch("job");
        east.countUpAll(List.of("A", "B"));
        Future<Void> waiter = east.awaitAsync();

        west.countUp("B");
        west.countDown("A");
        west.countDown("never started");
        assertThat(east.countUpAll(List.of("A", "B"))).containsExactly("B");
        assertThat(east.getCount()).isEqualTo(1);
        assertThat(west.pendingTasks()).containsExactly("B");
        assertThat(waiter).isNotDone();

        west.countDown("B");
        assertThat(waiter).succeedsWithin(PATIENCE);
    }

    @Test
    void anAbortAtOneSiteEndsItAtAll() {
        DistributedCountDownLatch east = clientAt(EAST).createCountDownLatch("job", 2, XDC);
        Future<Void> waiter = east.awaitAsync();

        clientAt(WEST).getCountDownLatch("job").abort("stop");

        assertThatThrownBy(() -> resultOf(waiter)).isInstanceOf(LatchAbortedException.class);
        LatchCalls.assertAllAborted(east, "stop");
    }

    @Test
    void aWriteAtAnySitePutsExpiryOffForAll() {
        DistributedCountDownLatch east = clientAt(EAST).createCountDownLatch("job", 5, XDC.withExpireAfterWrite(HOUR));
        DistributedCountDownLatch west = clientAt(WEST).getCountDownLatch("job");
        east.countDown("first");
        for (String task : numbered("task", 2)) {
            clock.advance(HOUR.minusMillis(1));
            west.countDown(task);
        }

        clientAt(EAST).admin().sweep();
        assertThat(east.getCount()).isEqualTo(2);
        assertThat(east.countDown("second")).isTrue();
        clock.advance(HOUR);
        LatchCalls.assertAllNotFound(west);
        LatchCalls.assertAllNotFound(east);
    }

    @Test
    void eachSiteClearsAwayItsRecordsOfADeletedLatchAndTheNextStartsClean() {
        Counters east = clientAt(EAST);
        east.createCountDownLatch("job", 2, XDC);
        DistributedCountDownLatch west = clientAt(WEST).getCountDownLatch("job");
        west.countDown("A");

        east.admin().deleteLatch("job");

        DistributedCountDownLatch next = east.createCountDownLatch("job", 2, XDC);
        LatchCalls.assertAllNotFound(west);
        assertThat(storedCells()).hasSize(1);
        assertThat(next.getCount()).isEqualTo(2);
    }

    @Test
    void itNeedsAnExplicitSiteThatIsAmongItsSites() {
        LatchOptions noSites = LatchOptions.defaults().withLevel(LatchLevel.XDC);
        List<Runnable> creations = List.of(
                () -> client().createCountDownLatch("job", 1, XDC.withSites(EAST, "default")),
                () -> clientAt("elsewhere").createCountDownLatch("job", 1, XDC),
                () -> clientAt(EAST).createCountDownLatch("job", 1, noSites));
        creations.forEach(creation -> assertThatThrownBy(creation::run)
                .isInstanceOfAny(IllegalArgumentException.class, IllegalStateException.class));
        assertThat(storedCells()).isEmpty();

        DistributedCountDownLatch east = clientAt(EAST).createCountDownLatch("job", 1, XDC);
        assertThatThrownBy(clientAt("elsewhere").getCountDownLatch("job")::countDown)
                .isInstanceOfAny(LatchNotFoundException.class, IllegalStateException.class);
        assertThat(east.getCount()).isEqualTo(1);
    }
}
