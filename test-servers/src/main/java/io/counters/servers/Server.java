package io.counters.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;
import org.testcontainers.containers.GenericContainer;

/**
 * A running server of one or more nodes, numbered from 0, with its data in a temporary folder.
 * Closing it, or the end of the JVM, kills it and deletes the folder.
 */
public abstract class Server implements AutoCloseable {
    private static final int ATTEMPTS = 4;
    private static final Pattern PORT_TAKEN =
            Pattern.compile("(?i)address already in use|BindException|start ZK at requested port");
    private static final Set<Server> running = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> running.forEach(Server::close)));
    }

    final Path folder;
    final List<ChildProcess> processes = new CopyOnWriteArrayList<>();
    private final List<Integer> clientPorts = new CopyOnWriteArrayList<>();
    private final Deque<Runnable> cleanUps = new ConcurrentLinkedDeque<>();
    private @Nullable FaultyProxy proxy;

    Server(String name, int nodes) {
        try {
            folder = Files.createTempDirectory("counters-" + name + "-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        cleanUps.push(() -> delete(folder));
        clientPorts.addAll(reservePorts(nodes));
    }

    /** Starts the processes or the container, without waiting for them. */
    abstract void launch() throws IOException;

    /** Waits until the process of this node serves clients. */
    abstract void awaitReady(int node);

    abstract String uriAt(String addresses);

    /** Starts a server, and tries again on other ports if another process took one first. */
    static <S extends Server> S start(Supplier<S> unstarted) {
        for (int attempt = 1; ; attempt++) {
            S started = unstarted.get();
            Server server = started;
            running.add(server);
            try {
                server.launch();
                server.awaitAll();
                return started;
            } catch (IOException e) {
                server.close();
                throw new UncheckedIOException(e);
            } catch (RuntimeException e) {
                boolean lostRace = e.getCause() instanceof BindException
                        || server.processes.stream()
                                .anyMatch(p -> PORT_TAKEN.matcher(p.log()).find());
                server.close();
                if (!lostRace || attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** Returns the client port of the first node. */
    public final int port() {
        return clientPorts.get(0);
    }

    /** Returns the client port of each node. */
    public final List<Integer> ports() {
        return List.copyOf(clientPorts);
    }

    /** Returns {@code HOST:PORT} of each node, separated by commas. */
    public final String address() {
        return Loopback.addresses(clientPorts);
    }

    /** Returns the URI that opens this server. */
    public final String uri() {
        return uriAt(address());
    }

    /** Returns the URI that reaches this server through the proxy. */
    public String uri(FaultyProxy through) {
        return uriAt(through.address());
    }

    /** Returns this server's own proxy, which stands before every node and is closed with it. */
    public final synchronized FaultyProxy proxy() {
        if (proxy == null) {
            proxy = newProxy();
            cleanUps.push(proxy::close);
        }
        return proxy;
    }

    /** Kills every node with SIGKILL. */
    public final void kill() {
        controllable().forEach(ChildProcess::kill);
    }

    /** Kills one node with SIGKILL. */
    public final void kill(int node) {
        controllable().get(node).kill();
    }

    /** Starts every killed node on its old ports and data, and waits until all serve clients. */
    public final void restart() {
        controllable().forEach(ChildProcess::startIfDead);
        awaitAll();
    }

    /** Starts one killed node and waits until it serves clients, which on etcd takes a quorum. */
    public final void restart(int node) {
        controllable().get(node).startIfDead();
        awaitReady(node);
    }

    /** Stops every node with SIGSTOP: connections stay open, and nothing is answered. */
    public final void freeze() {
        controllable().forEach(process -> process.signal("STOP"));
    }

    /** Stops one node with SIGSTOP. */
    public final void freeze(int node) {
        controllable().get(node).signal("STOP");
    }

    /** Lets every frozen node go on. */
    public final void thaw() {
        controllable().forEach(process -> process.signal("CONT"));
    }

    /** Returns what a node has printed since it was last started. */
    public final String log(int node) {
        return controllable().get(node).log();
    }

    @Override
    public final synchronized void close() {
        processes.forEach(ChildProcess::stop);
        while (!cleanUps.isEmpty()) {
            cleanUps.pop().run();
        }
        running.remove(this);
    }

    FaultyProxy newProxy() {
        return FaultyProxy.to(this);
    }

    final List<Integer> reservePorts(int count) {
        List<Integer> ports =
                Stream.generate(Loopback::reservePort).limit(count).toList();
        cleanUps.push(() -> ports.forEach(Loopback::releasePort));
        return ports;
    }

    final void onClose(Runnable cleanUp) {
        cleanUps.push(cleanUp);
    }

    final void spawn(String name, List<String> command) {
        processes.add(new ChildProcess(name, folder, command));
    }

    final void spawn(GenericContainer<?> container) {
        cleanUps.push(container::stop);
        container.start();
    }

    final void awaitLog(int node, String text) {
        ChildProcess process = processes.get(node);
        process.await(() -> process.log().contains(text));
    }

    private void awaitAll() {
        for (int node = 0; node < processes.size(); node++) {
            awaitReady(node);
        }
    }

    /** Returns the processes, or aborts the test if the server runs in a container. */
    final List<ChildProcess> controllable() {
        if (processes.isEmpty()) {
            throw new TestAbortedException("This test needs a local server, not one in a container");
        }
        return processes;
    }

    private static void delete(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
