package io.counters.etcd;

import static io.counters.etcd.Fixtures.ETCD;
import static io.counters.etcd.Fixtures.client;
import static io.counters.etcd.Fixtures.createCell;
import static io.counters.etcd.Fixtures.jetcd;
import static io.counters.etcd.Fixtures.largeCell;
import static io.counters.etcd.Fixtures.open;
import static io.counters.etcd.Fixtures.soon;
import static io.counters.etcd.Fixtures.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.servers.EtcdCluster;
import io.counters.spi.Cell;
import io.counters.spi.Store;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.api.AlarmRequest;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.TxnRequest;
import io.etcd.jetcd.api.TxnResponse;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which refusals are retried, and which are rejected with the way out. */
class RefusalsTest {
    /** The number of an alarm that jetcd has no name for. */
    private static final int CORRUPT = 2;

    private final String name = unique();

    @Test
    void aLearnerAmongTheMembersIsPassedOver() {
        try (EtcdCluster etcd = EtcdCluster.start()) {
            String learner = etcd.addLearner();
            try (Store alone = open("etcd://" + learner);
                    Counters counters = client("etcd://" + learner + "," + etcd.address())) {
                assertThatThrownBy(() -> createCell(alone, 0))
                        .isInstanceOf(StoreUnavailableException.class)
                        .hasMessageContaining("learner");
                assertThat(counters.atomicLong(name).increment()).isOne();
            }
        }
    }

    /** A stand-in gives the answer, because a learner of etcd 3.4 or 3.5 has another code for it. */
    @Test
    void aLearnerThatAnswersAsEtcd36DoesIsPassedOver() throws Exception {
        AtomicInteger refused = new AtomicInteger();
        Server learner = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(new KVGrpc.KVImplBase() {
                    @Override
                    public void txn(TxnRequest request, StreamObserver<TxnResponse> reply) {
                        refused.incrementAndGet();
                        reply.onError(Status.FAILED_PRECONDITION
                                .withDescription("etcdserver: rpc not supported for learner")
                                .asException());
                    }
                })
                .build()
                .start();
        try (Counters counters = client(
                "etcd://127.0.0.1:" + learner.getPort() + "," + ETCD.get().address())) {
            assertThat(counters.atomicLong(name).increment()).isOne();
            assertThat(refused).hasPositiveValue();
        } finally {
            learner.shutdownNow().awaitTermination();
        }
    }

    @Test
    void aPortThatIsNotTheClientPortIsRejectedUnlessAnotherMemberIsSound() {
        String wrong = "etcd://" + ETCD.get().metricsAddress();
        try (Counters alone = client(wrong);
                Counters twice =
                        client(wrong + "," + ETCD.get().metricsAddress().replace("127.0.0.1", "localhost"));
                Counters oneSound = client(wrong + "," + ETCD.get().address())) {
            assertRejected(() -> alone.atomicLong(name).increment(), "client port");
            assertRejected(() -> twice.atomicLong(name).increment(), "client port");
            assertThat(oneSound.atomicLong(name).increment()).isOne();
        }
    }

    @Test
    void limitsThatAreSetTooLowAndTheCorruptAlarmAreRejected() {
        try (EtcdCluster etcd = EtcdCluster.builder()
                        .flags("--max-txn-ops=10", "--max-request-bytes=4096")
                        .start();
                Store store = open(etcd.uri());
                Counters counters = client(etcd.uri())) {
            Set<String> keys = Stream.generate(Fixtures::unique).limit(11).collect(Collectors.toSet());
            assertRejected(() -> store.read(keys, soon()), "--max-txn-ops");
            assertRejected(() -> store.create(largeCell(), soon()), "--max-request-bytes");

            counters.atomicLong(name).increment();
            raiseCorruptAlarm(etcd);
            assertRejected(() -> counters.atomicLong(name).increment(), "CORRUPT alarm");
            etcd.etcdctl("alarm", "disarm");
            assertThat(counters.atomicLong(name).increment()).isEqualTo(2);
        }
    }

    @Test
    void theApplicationsClientIsRejectedIfItTakesTooLittleOrIsClosed() {
        Client client = jetcd(ETCD.get()).maxInboundMessageSize(4_096).build();
        try (Store store = EtcdStore.using(client);
                Store direct = open(ETCD.get().uri())) {
            Cell large = direct.create(largeCell(), soon());
            try (client) {
                assertRejected(() -> store.read(Set.of(large.key()), soon()), "maxInboundMessageSize");
            }
            assertRejected(() -> createCell(store, 0), "etcd client is closed");
        }
    }

    @Test
    void aMissingJarIsRejectedByName(@TempDir Path folder) throws Exception {
        String lacking = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(jar -> !jar.contains("netty-codec-http2"))
                .collect(Collectors.joining(File.pathSeparator));
        try (ChildJvm child = ChildJvm.start(
                folder, List.of("-cp", lacking), IncrementEach.class, ETCD.get().uri())) {
            assertThat(child.result()).contains("StoreRejectedException", "io/netty/handler/codec/http2");
        }
    }

    private static void raiseCorruptAlarm(EtcdCluster etcd) {
        ManagedChannel channel = NettyChannelBuilder.forTarget("dns:///" + etcd.address())
                .usePlaintext()
                .build();
        try {
            AlarmRequest raise = AlarmRequest.newBuilder()
                    .setAction(AlarmRequest.AlarmAction.ACTIVATE)
                    .setAlarmValue(CORRUPT)
                    .setMemberID(1)
                    .build();
            assertThat(MaintenanceGrpc.newBlockingStub(channel).alarm(raise).getAlarmsCount())
                    .isOne();
        } finally {
            channel.shutdownNow();
        }
    }

    private static void assertRejected(ThrowingCallable call, String wayOut) {
        assertThatThrownBy(call).isInstanceOf(StoreRejectedException.class).hasMessageContaining(wayOut);
    }
}
