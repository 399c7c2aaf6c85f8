package io.counters.clusters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.StoreRejectedException;
import io.counters.servers.EtcdCluster;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@OnLinux
class EtcdFaultRunTest {
    private static final int MEMBERS = 3;
    private static final int QUOTA = 12 << 20;

    @AutoClose
    private EtcdCluster etcd;

    @Test
    void countsRightThroughFaults() throws Exception {
        etcd = EtcdCluster.builder()
                .members(MEMBERS)
                .flags("--heartbeat-interval=80", "--election-timeout=500")
                .flags("--snapshot-count=1000", "--quota-backend-bytes=" + QUOTA)
                .start();
        List<Fault> faults = List.of(
                new Fault("kill -9 of the leader", 40, this::killLeader),
                new Fault("loss of quorum", 10, this::loseQuorum),
                new Fault("frozen member", 55, this::freezeMember),
                new Fault("compaction", 90, clients -> clients.strike(etcd::compact)),
                new Fault("full store", 5, this::fill));
        new FaultRun("etcd", etcd.uri(), 36, faults)
                .check(() -> Clients.await("every watch to end", () -> etcd.watchers() == 0));
    }

    private void killLeader(Clients clients) throws InterruptedException {
        int leader = leader();
        clients.strike(() -> etcd.kill(leader));
        clients.expectService();
        etcd.restart();
    }

    private void loseQuorum(Clients clients) throws InterruptedException {
        int survivor = clients.random.nextInt(MEMBERS);
        clients.strike(() -> {
            etcd.kill((survivor + 1) % MEMBERS);
            etcd.kill((survivor + 2) % MEMBERS);
        });
        clients.expectOutage();
        etcd.restart();
    }

    private void freezeMember(Clients clients) throws InterruptedException {
        clients.strike(() -> etcd.freeze(clients.random.nextInt(MEMBERS)));
        clients.expectService();
        etcd.thaw();
    }

    private void fill(Clients clients) throws InterruptedException {
        var key = ByteSequence.from("filler", UTF_8);
        var value = ByteSequence.from(new byte[1 << 20]);
        try (Client other = Client.builder()
                .endpoints("http://127.0.0.1:" + etcd.ports().get(leader()))
                .build()) {
            clients.strike(() -> Clients.await(
                    "etcd to be full",
                    () -> other.getKVClient()
                            .put(key, value)
                            .handle((stored, failure) -> String.valueOf(failure).contains("database space exceeded"))
                            .get(1, TimeUnit.MINUTES)));
        }
        clients.expectReadOnly(StoreRejectedException.class);
        clients.expectState("CONNECTED");
        etcd.etcdctl("del", "filler");
        etcd.reclaimSpace();
    }

    private int leader() {
        return Clients.patiently("a leader")
                .until(etcd::leader, OptionalInt::isPresent)
                .orElseThrow();
    }
}
