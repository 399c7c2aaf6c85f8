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
import com.aerospike.client.Host;
import com.aerospike.client.cluster.Node;
import com.aerospike.client.exp.Exp;
import com.aerospike.client.policy.ClientPolicy;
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
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import io.counters.spi.StoreProvider;
import io.counters.spi.StoreUri;
import java.io.IOException;
import java.lang.ref.Reference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

            assertFails(StoreRejectedException.class, deadline -> store.read(Set.of(set), deadline));
            assertNoThreadBut(before);
            await().atMost(PATIENCE).until(() -> proxy.openConnections() == 0);
        }
    }

    /** The manual warns of this. */
    @Test
    void aNodeThatTheClientFindsWhileItIsClosedKeepsASocketUntilAGarbageCollection() {
        var policy = new ClientPolicy();
        policy.timeout = (int) PATIENCE.toMillis();
        policy.tendInterval = 250;
        try (FaultyProxy proxy = FaultyProxy.to(TestCluster.get())) {
            var connector = new Connector(policy, List.of(new Host("127.0.0.1", proxy.port())));
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            var client = new AtomicReference<>(connector.client(soon()));
            proxy.holdReplies();
            await().atMost(PATIENCE).until(() -> {
                proxy.cutConnections();
                return client.get().getNodes().length == 0;
            });
            await("a new connection to the seed").atMost(PATIENCE).until(() -> proxy.openConnections() == 1);

            connector.close();
            proxy.heal();

            assertNoThreadBut(before);
            assertThat(client.get().getNodes()).singleElement().matches(Node::isActive);
            assertThat(proxy.openConnections()).isOne();
            client.set(null);
            try {
                await().atMost(PATIENCE).until(() -> {
                    System.gc();
                    return proxy.openConnections() == 0;
                });
            } finally {
                Reference.reachabilityFence(connector);
            }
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

    @Test
    void aClosedStoreOnTheApplicationsClientRejectsRequests() {
        try (AerospikeClient client = TestCluster.client()) {
            Store store = AerospikeStore.using(client, NAMESPACE, set);
            store.close();

            assertRejected(store, "the store is closed");
            assertThat(TestCluster.records(client, NAMESPACE, set)).isEmpty();
        }
    }

    @Test
    void aStoreWhoseClientTheApplicationClosedRejectsRequests() {
        AerospikeClient client = TestCluster.client();
        try (Store store = AerospikeStore.using(client, NAMESPACE, set)) {
            client.close();

            assertRejected(store, "client is closed");
        }
    }

    /** The names are in this module's hosts file. */
    @ParameterizedTest
    @ValueSource(strings = {"my_db", "db.test.", "DB.Test", "[::ffff:127.0.0.1]"})
    void anyHostNameThatResolvesWorks(String host) {
        try (Store store =
                TestCluster.open("aerospike://" + host + ":" + TestCluster.get().port() + "/test?set=" + set)) {
            assertThat(store.apply(increment(store.create(zero("a"), soon())), soon()))
                    .isEqualTo(new Outcome.Applied(0));
        }
    }

    @Test
    void aLoneNodeIsReachedThoughOtherSeedsAreDown() {
        try (DeadEnd down = DeadEnd.closedPort();
                Store store = TestCluster.open("aerospike://unknown.test," + down.address() + ","
                        + TestCluster.get().address() + "/test?set=" + set)) {
            assertThat(store.create(zero("a"), soon()).value()).isZero();
        }
    }

    @Test
    void aServerThatIsTooOldIsRefusedByName() throws IOException {
        try (Front front = Front.plain();
                Store store = TestCluster.open("aerospike://127.0.0.1:" + front.port() + "/test?set=" + set)) {
            front.relay(request -> request, reply -> reply.replaceAll("build\t[0-9.]+", "build\t6.4.0.1"));

            assertRejected(store, "Aerospike 6.4.0.1", "7.0 or later");
        }
    }

    @Test
    void aServerThatIsTooOldForTheClientIsRefusedToo() throws IOException {
        try (Front front = Front.plain();
                Store store = TestCluster.open("aerospike://127.0.0.1:" + front.port() + "/test?set=" + set)) {
            front.relay(request -> request, reply -> reply.replace("pscans", "other"));

            assertRejected(store, "version < 4.9", "7.0 or later");
        }
    }

    /** The manual warns of this. The property stands in for AEROSPIKE_CLIENT_CONFIG_URL. */
    @Test
    @ResourceLock(Resources.SYSTEM_PROPERTIES)
    void theClientsDynamicConfigurationOverridesTheStoresPolicies(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("client.yaml"), "version: 1.0.0\ndynamic:\n  batch_read:\n    max_retries: 1\n");
        try (FaultyProxy proxy = FaultyProxy.to(TestCluster.get());
                Store plain = TestCluster.open(TestCluster.get().uri(proxy));
                Store configured = TestCluster.open(TestCluster.get().uri(proxy))) {
            proxy.dropNextReplyTo("attributes");
            assertThatExceptionOfType(StoreUnavailableException.class)
                    .isThrownBy(() -> plain.read(Set.of(set), soon()));

            System.setProperty("AEROSPIKE_CLIENT_CONFIG_SYS_PROP", file.toString());
            proxy.dropNextReplyTo("attributes");

            assertThat(configured.read(Set.of(set), soon())).isEmpty();
            assertThat(proxy.droppedReplies()).isEqualTo(2);
        } finally {
            System.clearProperty("AEROSPIKE_CLIENT_CONFIG_SYS_PROP");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"org.mindrot.", "gnu.crypto.util."})
    void aMissingDependencyOfTheClientIsRefusedAtOnce(String missing) throws Exception {
        String login = missing.contains("mindrot") ? "&user=ada&password=hunter2" : "";
        try (URLClassLoader loader = backendWithout(missing)) {
            StoreProvider provider = loader.loadClass(AerospikeProvider.class.getName())
                    .asSubclass(StoreProvider.class)
                    .getConstructor()
                    .newInstance();
            try (Store store = provider.open(StoreUri.parse(TestCluster.get().uri() + "?set=" + set + login))) {
                assertThatExceptionOfType(StoreRejectedException.class)
                        .isThrownBy(() -> store.cells("", Optional.empty(), soon()))
                        .withMessageContainingAll("NoClassDefFoundError", "dependencies");
            }
        }
    }

    private static URLClassLoader backendWithout(String missing) {
        var others = new ClassLoader(AerospikeProvider.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (Stream.of(missing, "com.aerospike.", "io.counters.aerospike.")
                        .anyMatch(name::startsWith)) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        };
        URL[] own = Stream.of(AerospikeProvider.class, AerospikeClient.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        return new URLClassLoader(own, others);
    }

    private static void assertRejected(Store store, String... reasons) {
        List.<Consumer<Deadline>>of(
                        deadline -> store.create(zero("a"), deadline),
                        deadline -> store.read(Set.of("a"), deadline),
                        deadline -> store.cells("", Optional.empty(), deadline))
                .forEach(request -> assertThatExceptionOfType(StoreRejectedException.class)
                        .isThrownBy(() -> request.accept(soon()))
                        .withMessageContainingAll(reasons));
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
