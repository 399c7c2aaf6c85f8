package io.counters.clusters;

import io.counters.servers.RedisCluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@OnLinux
class RedisClusterFaultRunTest {
    @AutoClose
    private RedisCluster cluster;

    @Test
    void countsRightThroughFaults() throws Exception {
        cluster = RedisCluster.builder().durable().behindProxy().start();
        var network = new Network(cluster.proxy());
        var signals = new Signals(cluster);
        List<Fault> faults = List.of(
                new Fault("moved slot", 45, this::moveSlot),
                new Fault("slot left half moved", 35, this::moveSlotByHalves),
                network.lostReplies(40),
                network.lateReplies(10),
                network.lateRequests(10),
                signals.freeze(35),
                signals.kill(25));
        new FaultRun("redis-cluster", cluster.uri(cluster.proxy()), 45, faults).check();
    }

    private void moveSlot(Clients clients) throws InterruptedException {
        int slot = busySlot(clients);
        int to = anotherNode(slot, clients);
        cluster.beginMove(slot, to);
        clients.strike(() -> cluster.finishMove(slot, to));
    }

    /** Meanwhile a script finds its keys on the old node, on the new one, or some on each. */
    private void moveSlotByHalves(Clients clients) throws InterruptedException {
        int slot = busySlot(clients);
        int to = anotherNode(slot, clients);
        cluster.beginMove(slot, to);
        List<String> keys = new ArrayList<>(cluster.keysIn(slot, Integer.MAX_VALUE));
        // In the server's order a cell and its marks are neighbours, and would seldom be parted.
        Collections.shuffle(keys, clients.random);
        List<String> half = keys.subList(0, (keys.size() + 1) / 2);
        clients.strike(() -> cluster.moveKeys(slot, to, half));
        Thread.sleep(ClientMain.LATE.toMillis());
        clients.strike(() -> cluster.finishMove(slot, to));
    }

    /** Returns the slot of the busiest counter, or as often any slot that is in use. */
    private int busySlot(Clients clients) {
        clients.expectService();
        String pattern = clients.random.nextBoolean() ? "*" + Workload.TICKETS : "*";
        List<String> keys = cluster.primaries().stream()
                .flatMap(node -> cluster.command(node, "KEYS", pattern).stream())
                .toList();
        return cluster.slotOf(keys.get(clients.random.nextInt(keys.size())));
    }

    private int anotherNode(int slot, Clients clients) {
        int nodes = cluster.ports().size();
        return (cluster.owner(slot) + clients.random.nextInt(1, nodes)) % nodes;
    }
}
