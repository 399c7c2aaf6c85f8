package io.counters.servers;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * A real Redis Cluster. Nodes 0 to 2 start as its primaries, and with {@link Builder#replicas} nodes 3 to 5 as their
 * replicas, in that order. A node is taken for dead after 3 seconds, and the others' slots go on being served. No node may
 * be frozen during a call that asks or changes the cluster.
 */
public final class RedisCluster extends RedisNodes {
    private static final int PRIMARIES = 3;
    private static final int SLOTS = 16_384;

    private final List<Integer> busPorts;

    private RedisCluster(Builder<RedisCluster> settings) {
        super(settings, settings.replicas ? 2 * PRIMARIES : PRIMARIES);
        busPorts = reservePorts(ports().size());
    }

    /** Starts three primaries of Redis, with no persistence. */
    public static RedisCluster start() {
        return builder().start();
    }

    /** Begins with three primaries of Redis, no replicas and no persistence. */
    public static Builder<RedisCluster> builder() {
        return new Builder<>(RedisCluster::new);
    }

    /** Returns the living nodes that take themselves for primaries. */
    public List<Integer> primaries() {
        return living().filter(node -> reports(node, "master", "ROLE")).boxed().toList();
    }

    /** Returns the slot of a key. */
    public int slotOf(String key) {
        int node = living().findFirst().orElseThrow();
        return Integer.parseInt(command(node, "CLUSTER", "KEYSLOT", key).get(0));
    }

    /** Returns the living primary that claims a slot. */
    public int owner(int slot) {
        return primaries().stream()
                .filter(node -> claims(node, slot))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No living node has the slot " + slot));
    }

    /** Moves a slot with its keys to a primary, as {@code redis-cli --cluster reshard} does. */
    public void moveSlot(int slot, int to) {
        if (owner(slot) != to) {
            beginMove(slot, to);
            finishMove(slot, to);
        }
    }

    /** Marks a slot as on its way to another primary, and moves no key yet. */
    public void beginMove(int slot, int to) {
        int from = owner(slot);
        command(to, "CLUSTER", "SETSLOT", "" + slot, "IMPORTING", id(from));
        command(from, "CLUSTER", "SETSLOT", "" + slot, "MIGRATING", id(to));
    }

    /** Returns up to this many of the keys that a slot's owner still has. */
    public List<String> keysIn(int slot, int most) {
        return command(owner(slot), "CLUSTER", "GETKEYSINSLOT", "" + slot, "" + most);
    }

    /** Moves some keys of a slot whose move has begun. */
    public void moveKeys(int slot, int to, List<String> keys) {
        List<String> words =
                new ArrayList<>(List.of("MIGRATE", Loopback.HOST, "" + plainPort(to), "", "0", "30000", "KEYS"));
        words.addAll(keys);
        command(owner(slot), words.toArray(String[]::new));
    }

    /** Moves the remaining keys of a slot whose move has begun, and hands the slot over. */
    public void finishMove(int slot, int to) {
        for (List<String> keys = keysIn(slot, 100); !keys.isEmpty(); keys = keysIn(slot, 100)) {
            moveKeys(slot, to, keys);
        }
        String id = id(to);
        command(to, "CLUSTER", "SETSLOT", "" + slot, "NODE", id);
        primaries().stream()
                .filter(node -> node != to)
                .forEach(node -> command(node, "CLUSTER", "SETSLOT", "" + slot, "NODE", id));
        // The new owner raises its epoch unasked. Until all know it, the next move could draw the same one and lose.
        living().forEach(node -> await(node, () -> epochOf(id, node).equals(epochOf(id, to))));
    }

    /** Has a replica take over from its living primary, which loses nothing, and waits until it has. */
    public void failOver(int replica) {
        awaitReplication(replica);
        // The replica gives a failover up after 5 seconds, so it is asked again.
        var askAt = new AtomicLong(System.nanoTime());
        await(replica, () -> {
            if (reports(replica, "master", "ROLE")) {
                return true;
            }
            if (System.nanoTime() - askAt.get() >= 0) {
                command(replica, "CLUSTER", "FAILOVER");
                askAt.set(System.nanoTime() + TimeUnit.SECONDS.toNanos(6));
            }
            return false;
        });
    }

    /** Waits until a replica has its primary's data and follows it. */
    public void awaitReplication(int replica) {
        await(replica, () -> reports(replica, "master_link_status:up", "INFO", "replication"));
    }

    @Override
    void launch() throws IOException {
        int nodes = ports().size();
        for (int node = 0; node < nodes; node++) {
            spawnDataNode(List.of(
                    "cluster-enabled yes",
                    "cluster-port " + busPorts.get(node),
                    "cluster-announce-ip " + Loopback.HOST,
                    "cluster-announce-port " + announcedPort(node),
                    "cluster-announce-bus-port " + busPorts.get(node),
                    "cluster-node-timeout 3000",
                    "cluster-replica-validity-factor 0",
                    "cluster-allow-replica-migration no",
                    "cluster-require-full-coverage no"));
        }
        for (int node = 0; node < nodes; node++) {
            awaitLog(node, "Ready to accept connections");
            command(node, "CLUSTER", "SET-CONFIG-EPOCH", "" + (node + 1));
            if (node < PRIMARIES) {
                int last = (node + 1) * SLOTS / PRIMARIES - 1;
                command(node, "CLUSTER", "ADDSLOTSRANGE", "" + node * SLOTS / PRIMARIES, "" + last);
            }
            for (int other = 0; other < node; other++) {
                command(node, "CLUSTER", "MEET", Loopback.HOST, "" + announcedPort(other), "" + busPorts.get(other));
            }
        }
        IntStream.range(PRIMARIES, nodes).forEach(replica -> {
            String primary = id(replica - PRIMARIES);
            await(replica, () -> reports(replica, "OK", "CLUSTER", "REPLICATE", primary));
        });
        IntStream.range(PRIMARIES, nodes).forEach(this::awaitReplication);
        living().forEach(node -> await(node, () -> replicasKnownTo(node) == nodes - PRIMARIES));
    }

    @Override
    void awaitReady(int node) {
        awaitLog(node, "Ready to accept connections");
        await(node, () -> reports(node, "cluster_state:ok\r\ncluster_slots_assigned:" + SLOTS, "CLUSTER", "INFO"));
    }

    @Override
    String uriAt(String addresses) {
        return "redis://" + addresses;
    }

    private String id(int node) {
        return command(node, "CLUSTER", "MYID").get(0);
    }

    /** Each has a node's id, address, flags, primary, two times, epoch and link, and then its slots. */
    private List<List<String>> linesOf(int node) {
        return command(node, "CLUSTER", "NODES")
                .get(0)
                .lines()
                .map(line -> List.of(line.split(" ", -1)))
                .toList();
    }

    private long replicasKnownTo(int node) {
        return linesOf(node).stream()
                .filter(line -> line.get(2).contains("slave"))
                .count();
    }

    private List<String> epochOf(String id, int asked) {
        return linesOf(asked).stream()
                .filter(line -> line.get(0).equals(id))
                .map(line -> line.get(6))
                .toList();
    }

    private boolean claims(int node, int slot) {
        return linesOf(node).stream()
                .filter(line -> line.get(2).contains("myself"))
                .flatMap(line -> line.stream().skip(8))
                .filter(range -> !range.startsWith("["))
                .map(range -> range.split("-", -1))
                .anyMatch(ends -> Integer.parseInt(ends[0]) <= slot && slot <= Integer.parseInt(ends[ends.length - 1]));
    }
}
