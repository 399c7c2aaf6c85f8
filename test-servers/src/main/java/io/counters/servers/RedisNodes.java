package io.counters.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.opentest4j.TestAbortedException;

/**
 * Processes of Redis or Valkey, which listen on and announce 127.0.0.1 alone. Redis is the first {@code redis-server} on
 * the PATH that is not Valkey under that name, and Valkey is {@code valkey-server}. Without it the test is aborted.
 */
public abstract class RedisNodes extends Server {
    final Builder<?> settings;

    RedisNodes(Builder<?> settings, int nodes) {
        super(settings.valkey ? "valkey" : "redis", nodes);
        this.settings = settings;
    }

    /**
     * The settings of the servers. It begins with Redis, and no persistence.
     *
     * @param <S> what it starts
     */
    public static final class Builder<S extends RedisNodes> {
        private final Function<Builder<S>, S> unstarted;
        private final List<String> lines = new ArrayList<>();
        private boolean valkey;
        boolean tls;
        boolean replicas;
        boolean behindProxy;

        Builder(Function<Builder<S>, S> unstarted) {
            this.unstarted = unstarted;
        }

        /** Runs Valkey in place of Redis. */
        public Builder<S> valkey() {
            valkey = true;
            return this;
        }

        /** Syncs each write to an append-only file before it is acknowledged. */
        public Builder<S> durable() {
            return settings("appendonly yes", "appendfsync always");
        }

        /** Adds lines to the configuration of each node that holds data, such as {@code maxmemory 10mb}. */
        public Builder<S> settings(String... lines) {
            this.lines.addAll(List.of(lines));
            return this;
        }

        /** Makes a {@link RedisServer} serve clients over TLS, and demand a certificate of them. */
        public Builder<S> tls() {
            tls = true;
            return this;
        }

        /** Gives each primary of a {@link RedisCluster} a replica. */
        public Builder<S> replicas() {
            replicas = true;
            return this;
        }

        /**
         * Makes the nodes announce the ports of {@link Server#proxy()}, so that a client also reaches those that it is
         * sent to through the proxy. Replicas and Sentinels then go through it too.
         */
        public Builder<S> behindProxy() {
            behindProxy = true;
            return this;
        }

        /** Starts the servers, and waits until they take writes. */
        public S start() {
            return Server.start(() -> unstarted.apply(this));
        }
    }

    /**
     * Runs a command on a node, and returns the reply's texts and numbers, with nested lists flattened.
     *
     * @throws IllegalStateException if the reply is an error
     */
    public final List<String> command(int node, String... words) {
        return RedisProtocol.send(plainPort(node), List.of(words));
    }

    int plainPort(int node) {
        return ports().get(node);
    }

    final int announcedPort(int node) {
        return (settings.behindProxy ? proxy().ports() : ports()).get(node);
    }

    final int nodeAnnouncing(String port) {
        return (settings.behindProxy ? proxy().ports() : ports()).indexOf(Integer.valueOf(port));
    }

    final IntStream living() {
        return IntStream.range(0, processes.size())
                .filter(node -> processes.get(node).isAlive());
    }

    final boolean reports(int node, String text, String... command) {
        return command(node, command).get(0).contains(text);
    }

    final void await(int node, Callable<Boolean> condition) {
        processes.get(node).await(condition);
    }

    /** Starts the next node as one that holds data. */
    final void spawnDataNode(List<String> own) throws IOException {
        List<String> lines = new ArrayList<>(List.of("save \"\"", "repl-diskless-sync-delay 0"));
        lines.add("replica-announce-ip " + Loopback.HOST);
        lines.add("replica-announce-port " + announcedPort(processes.size()));
        lines.addAll(own);
        lines.addAll(settings.lines);
        spawnNode(lines);
    }

    /** The settings go into a file, which Sentinel rewrites, so that a node comes back in the role that it last had. */
    final void spawnNode(List<String> own, String... flags) throws IOException {
        int node = processes.size();
        Path home = Files.createDirectory(folder.resolve("node-" + node));
        List<String> lines = new ArrayList<>(List.of("bind " + Loopback.HOST, "bind-source-addr " + Loopback.HOST));
        lines.addAll(List.of("port " + plainPort(node), "dir \"" + home + "\""));
        lines.addAll(own);
        Path file = Files.write(home.resolve("redis.conf"), lines);
        List<String> command = new ArrayList<>(List.of(program(), file.toString()));
        command.addAll(List.of(flags));
        spawn("redis-" + node, command);
    }

    private String program() {
        if (settings.valkey) {
            return Programs.find("valkey-server")
                    .orElseThrow(() ->
                            new TestAbortedException(Programs.missing("valkey-server", "conda-forge's valkey-server")))
                    .toString();
        }
        return Programs.findAll("redis-server")
                .map(Path::toString)
                .filter(path -> Programs.run(folder, List.of(path, "--version")).startsWith("Redis"))
                .findFirst()
                .orElseThrow(() -> new TestAbortedException(Programs.missing("redis-server", "Debian's redis-server")));
    }
}
