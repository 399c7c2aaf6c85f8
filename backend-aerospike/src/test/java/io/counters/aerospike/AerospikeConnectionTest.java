package io.counters.aerospike;

import static io.counters.aerospike.Steps.NOW;
import static io.counters.aerospike.Steps.increment;
import static io.counters.aerospike.Steps.zero;
import static io.counters.aerospike.TestCluster.PATIENCE;
import static io.counters.aerospike.TestCluster.soon;
import static io.counters.servers.AerospikeCluster.NAMESPACE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.exp.Exp;
import io.counters.Counters;
import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.core.DistributedCounters;
import io.counters.servers.DeadEnd;
import io.counters.servers.FaultyProxy;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class AerospikeConnectionTest {
    private final String set = TestCluster.newSet();

    @Test
    void aClosedPortOrASilentSocketIsNamedWithoutThePasswordAndLeavesNoThread() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        for (DeadEnd end : List.of(DeadEnd.closedPort(), DeadEnd.silentSocket())) {
            try (end;
                    Counters counters = DistributedCounters.builder()
                            .uri("aerospike://ada:hunter2@" + end.address() + "/test")
                            .timeout(Duration.ofMillis(500))
                            .build()) {
                assertThatExceptionOfType(StoreUnavailableException.class)
                        .isThrownBy(counters.atomicLong("orders")::increment)
                        .withMessageContainingAll("orders", end.address())
                        .satisfies(failure ->
                                assertThat(TestCluster.printed(failure)).doesNotContain("hunter2"));
            }
        }
        assertNoThreadBut(before);
    }

    @Test
    void aStoreConnectsOnceItsServerIsThereAndClosingLeavesNoThreadOrConnection() {
        try (FaultyProxy proxy = FaultyProxy.to(TestCluster.get())) {
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            Store store = TestCluster.open(TestCluster.get().uri(proxy));
            proxy.refuse();
            assertFails(StoreUnavailableException.class, deadline -> store.read(Set.of(set), deadline));
            proxy.heal();
            assertThat(store.read(Set.of(set), soon())).isEmpty();

            store.close();

            assertFails(StoreUnavailableException.class, deadline -> store.read(Set.of(set), deadline));
            assertNoThreadBut(before);
            await().atMost(PATIENCE).until(() -> proxy.openConnections() == 0);
        }
    }

    @Test
    void everyRequestToAFrozenServerEndsAndOnlyAWriteIsInDoubt() {
        try (Store store = TestCluster.open(TestCluster.get().uri() + "?set=" + set)) {
            Cell cell = store.create(zero("a"), soon());
            TestCluster.get().freeze();
            try {
                assertFails(OutcomeUnknownException.class, deadline -> store.apply(increment(cell), deadline));
                assertFails(OutcomeUnknownException.class, deadline -> store.create(zero("b"), deadline));
                List.<Consumer<Deadline>>of(
                                deadline -> store.read(Set.of("a"), deadline),
                                deadline -> store.read(Set.of("a", "b"), deadline),
                                deadline -> store.snapshot("a", Set.of("m"), deadline),
                                deadline -> store.cells("", Optional.empty(), deadline),
                                deadline -> store.marks("a", cell.epoch(), Optional.empty(), deadline),
                                deadline -> store.remove("a", cell.epoch(), deadline),
                                deadline -> store.reclaim("", NOW, Optional.empty(), deadline))
                        .forEach(request -> assertFails(StoreUnavailableException.class, request));
            } finally {
                TestCluster.get().thaw();
            }
        }
    }

    @Test
    void aNamespaceThatTheServerLacksIsRefused() {
        try (Counters counters =
                TestCluster.counters("aerospike://" + TestCluster.get().address() + "/typo")) {
            var orders = counters.atomicLong("orders");
            for (Runnable call : List.<Runnable>of(orders::increment, orders::get, counters.admin()::sweep)) {
                assertThatExceptionOfType(StoreRejectedException.class)
                        .isThrownBy(call::run)
                        .withMessageContainingAll("typo", "name a namespace");
            }
        }
    }

    @Test
    void aSetThatIsFullIsRefused() {
        String limit = "set-config:context=namespace;id=test;set=" + set + ";stop-writes-count=1";
        assertThat(TestCluster.get().info(0, limit)).isEqualTo("ok");
        try (Counters counters = TestCluster.counters(TestCluster.get().uri() + "?set=" + set)) {
            counters.atomicLong("first").increment();

            assertThatExceptionOfType(StoreRejectedException.class)
                    .isThrownBy(counters.atomicLong("second")::increment)
                    .withMessageContaining("stop-writes");
        }
    }

    @Test
    void theApplicationsClientStaysOpenAndItsDefaultPoliciesAreIgnored() {
        try (AerospikeClient client = TestCluster.client()) {
            client.getWritePolicyDefault().filterExp = Exp.build(Exp.val(false));
            client.getBatchPolicyDefault().filterExp = Exp.build(Exp.val(false));
            try (Store store = AerospikeStore.using(client, NAMESPACE, set);
                    Counters counters = DistributedCounters.builder()
                            .store(store)
                            .timeout(PATIENCE)
                            .build()) {
                assertThat(counters.atomicLong("orders").add(2)).isEqualTo(2);
                assertThat(counters.atomicLong("orders").get()).isEqualTo(2);
                assertThat(store.location()).isEqualTo(TestCluster.get().uri() + "?set=" + set);
            }
            assertThat(TestCluster.records(client, NAMESPACE, set)).hasSize(1);
        }
    }

    private static void assertFails(Class<? extends CountersException> type, Consumer<Deadline> request) {
        assertThatExceptionOfType(type).isThrownBy(() -> request.accept(Deadline.after(Duration.ofMillis(300))));
    }

    private static void assertNoThreadBut(Set<Thread> before) {
        await().pollInSameThread()
                .atMost(PATIENCE)
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .filteredOn(thread -> !thread.getName().matches("faulty-proxy|process reaper.*"))
                        .isSubsetOf(before));
    }
}
