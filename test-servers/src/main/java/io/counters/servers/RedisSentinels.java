package io.counters.servers;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A real primary and its replica under three Sentinels. Nodes 0 and 1 hold the data, and 0 starts as the primary; nodes 2
 * to 4 are the Sentinels. They take a primary for dead after 3 seconds. No Sentinel may be frozen during a call that asks them.
 */
public final class RedisSentinels extends RedisNodes {
    /** The name under which the Sentinels know the primary. */
    public static final String NAME = "main";

    private static final int DATA_NODES = 2;
    private static final int NODES = 5;

    private RedisSentinels(Builder<RedisSentinels> settings) {
        super(settings, NODES);
    }

    /** Starts them on Redis, with no persistence. */
    public static RedisSentinels start() {
        return builder().start();
    }

    /** Begins with Redis, and no persistence. */
    public static Builder<RedisSentinels> builder() {
        return new Builder<>(RedisSentinels::new);
    }

    /** Returns the node that the first living Sentinel names as the primary. */
    private int primary() {
        return primaryNamedBy(sentinel());
    }

    /** Waits until the other node follows the primary and has all that was written before this call. */
    public void awaitReplication() {
        await(sentinel(), () -> command(1 - primary(), "ROLE").contains("connected"));
        int primary = primary();
        long written = Long.parseLong(command(primary, "ROLE").get(1));
        await(1 - primary, () -> Long.parseLong(command(1 - primary, "ROLE").get(4)) >= written);
    }

    /**
     * Has a Sentinel promote the replica, and waits until all living ones name it. A living old primary goes on taking
     * writes, which are lost, until the Sentinels demote it some seconds later.
     */
    public void failOver() {
        int next = 1 - primary();
        await(next, () -> reports(sentinel(), "OK", "SENTINEL", "FAILOVER", NAME));
        awaitPrimary(next);
    }

    /** Waits until all living Sentinels name this node as the primary. */
    public void awaitPrimary(int node) {
        sentinels().forEach(sentinel -> await(sentinel, () -> primaryNamedBy(sentinel) == node));
    }

    /**
     * Lets no further write reach the replica, by giving it a login that the primary refuses. The Sentinels still promote
     * it for 30 seconds.
     */
    public void cutReplication() {
        int replica = 1 - primary();
        command(replica, "CONFIG", "SET", "masteruser", "nobody", "masterauth", "none");
        command(replica, "CLIENT", "KILL", "TYPE", "master");
    }

    @Override
    void launch() throws IOException {
        String primary = Loopback.HOST + " " + announcedPort(0);
        spawnDataNode(List.of());
        awaitReady(0);
        spawnDataNode(List.of("replicaof " + primary));
        // A Sentinel looks for replicas at its start, and then only every 10 seconds.
        await(1, () -> reports(1, "master_link_status:up", "INFO", "replication"));
        for (int node = DATA_NODES; node < NODES; node++) {
            spawnNode(
                    List.of(
                            "sentinel announce-ip " + Loopback.HOST,
                            "sentinel monitor " + NAME + " " + primary + " 2",
                            "sentinel down-after-milliseconds " + NAME + " 3000",
                            "sentinel failover-timeout " + NAME + " 5000"),
                    "--sentinel");
        }
        IntStream.range(DATA_NODES, NODES)
                .forEach(node -> await(node, () -> reports(node, "slaves=1,sentinels=3", "INFO", "sentinel")));
    }

    @Override
    void awaitReady(int node) {
        awaitLog(node, node < DATA_NODES ? "Ready to accept connections" : "+monitor");
    }

    @Override
    String uriAt(String addresses) {
        List<String> sentinels = List.of(addresses.split(",", -1)).subList(DATA_NODES, NODES);
        return "redis://" + String.join(",", sentinels) + "?sentinel=" + NAME;
    }

    private IntStream sentinels() {
        return living().filter(node -> node >= DATA_NODES);
    }

    private int sentinel() {
        return sentinels().findFirst().orElseThrow();
    }

    private int primaryNamedBy(int sentinel) {
        return nodeAnnouncing(
                command(sentinel, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME).get(1));
    }
}
