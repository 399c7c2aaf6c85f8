package io.counters.servers;

import java.util.ArrayList;
import java.util.List;

/** A real Redis. It is a peer in the benchmarks, and no store of this library. */
public final class Redis extends Server {
    private final List<String> persistence;

    private Redis(String... persistence) {
        super("redis", 1);
        this.persistence = List.of(persistence);
    }

    /** Starts a server that keeps nothing on disk. */
    public static Redis inMemory() {
        return start(() -> new Redis("--appendonly", "no"));
    }

    /** Starts a server that syncs its log before it answers a write. */
    public static Redis withFsync() {
        return start(() -> new Redis("--appendonly", "yes", "--appendfsync", "always"));
    }

    @Override
    void launch() {
        var command = new ArrayList<>(List.of(Programs.require("redis-server", "redis-server")));
        command.addAll(List.of("--bind", Loopback.HOST, "--port", String.valueOf(port()), "--save", ""));
        command.addAll(persistence);
        spawn("redis", command);
    }

    @Override
    void awaitReady(int node) {
        processes.get(node).await(() -> log(node).contains("Ready to accept connections"));
    }

    @Override
    String uriAt(String addresses) {
        return "redis://" + addresses;
    }
}
