package io.counters.etcd;

import static io.counters.etcd.Fixtures.ETCD;
import static io.counters.etcd.Fixtures.LONG;
import static io.counters.etcd.Fixtures.add;
import static io.counters.etcd.Fixtures.client;
import static io.counters.etcd.Fixtures.createCell;
import static io.counters.etcd.Fixtures.eventually;
import static io.counters.etcd.Fixtures.largeCell;
import static io.counters.etcd.Fixtures.open;
import static io.counters.etcd.Fixtures.soon;
import static io.counters.etcd.Fixtures.threadsSince;
import static io.counters.etcd.Fixtures.unique;
import static io.counters.etcd.Fixtures.value;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.core.DistributedCounters;
import io.counters.servers.DeadEnd;
import io.counters.servers.EtcdCluster;
import io.counters.servers.FaultyProxy;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTest {
    /** Tells a call that ends from one that hangs, on however busy a machine. */
    private static final Duration HANG = Duration.ofSeconds(8);

    private final String name = unique();

    @Test
    void twoThousandIncrementsAreEachCountedOnceThoughOneReplyInThirtyIsLost() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (FaultyProxy proxy = FaultyProxy.to(ETCD.get())) {
            proxy.dropOneReplyIn(30, 1);
            Callable<List<Long>> worker = () -> {
                try (Counters counters = client(ETCD.get().uri(proxy))) {
                    return LongStream.range(0, 250)
                            .mapToObj(i -> counters.atomicLong(name).increment())
                            .toList();
                }
            };
            List<Long> values = new ArrayList<>();
            for (Future<List<Long>> done : threads.invokeAll(Collections.nCopies(8, worker))) {
                values.addAll(done.get());
            }

            assertThat(values.stream().sorted().toList())
                    .isEqualTo(LongStream.rangeClosed(1, 2_000).boxed().toList());
            assertThat(proxy.droppedReplies()).isGreaterThan(30);
        } finally {
            threads.shutdown();
        }
        try (Counters counters = client(ETCD.get().uri())) {
            assertThat(counters.atomicLong(name).get()).isEqualTo(2_000);
        }
    }

    @Test
    void aCallerWhoseReplyIsLostGetsItsOwnValueThoughAnotherAddedSince() throws Exception {
        try (FaultyProxy proxy = FaultyProxy.to(ETCD.get());
                Counters unlucky = client(ETCD.get().uri(proxy));
                Counters other = client(ETCD.get().uri())) {
            unlucky.atomicLong(name).increment();
            proxy.holdReplies();
            CompletableFuture<Long> second = unlucky.atomicLong(name).addAsync(1);
            eventually().until(() -> other.atomicLong(name).get() == 2);
            assertThat(other.atomicLong(name).increment()).isEqualTo(3);
            proxy.cutConnections();
            proxy.heal();

            assertThat(second.get()).isEqualTo(2);
            assertThat(other.atomicLong(name).get()).isEqualTo(3);
        }
    }

    @Test
    void aWriteThatTimesOutIsUnknownAndItsFenceStopsItFromLandingLate() {
        try (FaultyProxy proxy = FaultyProxy.to(ETCD.get());
                Store slow = open(ETCD.get().uri(proxy));
                Store direct = open(ETCD.get().uri())) {
            Cell cell = createCell(slow, 0);
            Change change = add(cell, 1, 1);
            proxy.holdRequests();
            assertThatThrownBy(() -> slow.apply(change, Deadline.after(Duration.ofMillis(500))))
                    .isInstanceOf(OutcomeUnknownException.class);
            assertThat(direct.apply(change.asFence(), soon())).isEqualTo(new Outcome.Voided());
            double handled = transactionsHandled();
            proxy.heal();

            eventually().until(() -> transactionsHandled() > handled);
            assertThat(value(direct, cell)).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withNoServerEveryCallEndsAsUnavailableAndNoThreadIsLeft(boolean silent) {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (DeadEnd deadEnd = silent ? DeadEnd.silentSocket() : DeadEnd.closedPort();
                Counters counters = DistributedCounters.builder()
                        .uri("etcd://" + deadEnd.address())
                        .timeout(Duration.ofMillis(400))
                        .build()) {
            List<Consumer<String>> calls = List.of(
                    n -> counters.atomicLong(n).get(),
                    n -> counters.atomicLong(n).increment(),
                    n -> counters.shardedCounter(n).increment(),
                    n -> counters.shardedCounter(n).sum(),
                    n -> counters.createCountDownLatch(n, 1),
                    n -> counters.getCountDownLatch(n).countDown(),
                    n -> counters.admin().deleteAtomicLong(n));
            for (Consumer<String> call : calls) {
                String counter = unique();
                assertTimeoutPreemptively(
                        HANG,
                        () -> assertThatThrownBy(() -> call.accept(counter))
                                .isInstanceOf(StoreUnavailableException.class)
                                .hasMessageContainingAll(counter, deadEnd.address()));
            }
        }
        eventually().untilAsserted(() -> assertThat(threadsSince(before)).isEmpty());
    }

    @Test
    void aWaitOnAFrozenServerEndsOnTimeOrAtAnInterrupt() throws Exception {
        try (Counters counters = client(ETCD.get().uri())) {
            DistributedCountDownLatch latch = counters.createCountDownLatch(name, 1);
            FutureTask<Boolean> wait = new FutureTask<>(() -> latch.await(Duration.ofHours(1)));
            Thread waiter = new Thread(wait);
            waiter.start();
            eventually().until(() -> ETCD.get().watchers() == 1);
            ETCD.get().freeze();
            try {
                assertThat(assertTimeoutPreemptively(HANG, () -> latch.await(1, SECONDS)))
                        .isFalse();
                waiter.interrupt();
                assertThatThrownBy(() -> wait.get(HANG.toSeconds(), SECONDS))
                        .hasCauseInstanceOf(InterruptedException.class);
            } finally {
                ETCD.get().thaw();
            }
        }
    }

    @Test
    void aWaiterRidesOutAFrozenMemberALostLeaderAndALostQuorum() throws Exception {
        try (EtcdCluster etcd = EtcdCluster.builder().members(3).start();
                Counters waiting = client(etcd.uri());
                Counters working = client(etcd.uri())) {
            CompletableFuture<Void> opened =
                    waiting.createCountDownLatch(name, 3).awaitAsync();
            DistributedCountDownLatch latch = working.getCountDownLatch(name);
            latch.countDown();
            eventually().until(() -> etcd.watchers() == 1);

            int inUse = memberWithTheWatch(etcd);
            etcd.freeze(inUse);
            assertThat(waiting.atomicLong(name).increment()).isOne();
            etcd.thaw();

            int leader =
                    eventually().until(etcd::leader, OptionalInt::isPresent).getAsInt();
            etcd.kill(leader);
            latch.countDown();
            etcd.kill((leader + 1) % 3);
            eventually().until(() -> etcd.metric((leader + 2) % 3, "etcd_server_has_leader") == 0);
            etcd.restart();
            eventually().until(() -> etcd.watchers() == 1);
            assertThat(opened).isNotDone();

            latch.countDown();
            assertThat(opened).succeedsWithin(LONG);
            eventually().until(() -> etcd.watchers() == 0);
        }
    }

    @Test
    void aFullStoreRejectsWritesServesReadsAndRecovers() {
        try (EtcdCluster etcd = EtcdCluster.builder()
                        .flags("--quota-backend-bytes=1048576")
                        .start();
                Counters counters = client(etcd.uri());
                Store store = open(etcd.uri())) {
            counters.atomicLong(name).increment();

            assertThatThrownBy(() -> {
                        for (int i = 0; i < 100_000; i++) {
                            store.create(largeCell(), soon());
                        }
                    })
                    .isInstanceOf(StoreRejectedException.class);
            eventually().until(() -> etcd.etcdctl("alarm", "list").contains("NOSPACE"));

            assertThatThrownBy(() -> counters.atomicLong(name).increment())
                    .isInstanceOf(StoreRejectedException.class)
                    .hasMessageContaining("etcd is full");
            assertThat(counters.atomicLong(name).get()).isOne();

            etcd.etcdctl("del", "/counters/cells/", "/counters/cells/default");
            etcd.reclaimSpace();
            assertThat(counters.atomicLong(name).increment()).isEqualTo(2);
        }
    }

    private static int memberWithTheWatch(EtcdCluster etcd) {
        return IntStream.range(0, 3)
                .filter(member -> etcd.metric(member, "etcd_debugging_mvcc_watcher_total") == 1)
                .findFirst()
                .orElseThrow();
    }

    private static double transactionsHandled() {
        return ETCD.get().metric(0, "grpc_server_handled_total", "grpc_method=\"Txn\"");
    }
}
