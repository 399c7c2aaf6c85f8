package io.counters.clusters;

import io.counters.servers.AerospikeCluster;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@OnLinux
class AerospikeFaultRunTest {
    @AutoClose
    private AerospikeCluster aerospike;

    @Test
    void countsRightThroughFaults() throws Exception {
        aerospike = AerospikeCluster.builder().nodes(2).behindProxy().start();
        var network = new Network(aerospike.proxy());
        List<Fault> faults = List.of(
                new Fault("kill -9 of a node, then its return", 12, this::killNode),
                network.lostReplies(98),
                network.lateReplies(42),
                network.lateRequests(42),
                network.blackHole(6));
        new FaultRun("aerospike", aerospike.uri(aerospike.proxy()), 45, faults).check();
    }

    /** The node comes back empty. The restart waits until it has its copies again, or the next kill would lose data. */
    private void killNode(Clients clients) throws InterruptedException {
        clients.strike(() -> aerospike.kill(clients.random.nextInt(2)));
        clients.expectService();
        aerospike.restart();
    }
}
