package io.counters.redis;

import io.counters.spi.Deadline;
import io.counters.support.DaemonThreads;
import io.counters.support.Deadlines;
import io.counters.support.StoreFailures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisMovedDataException;

/** Sends requests as one pipeline to each of their nodes, side by side, and follows redirections. Thread-safe. */
final class Router {
    final Connections connections;
    final Topology topology;
    final ExecutorService threads = Executors.newCachedThreadPool(new DaemonThreads("counters-redis"));
    private final Connections toSeeds;
    private final ServerSettings settings = new ServerSettings();

    /** {@code toSeeds} differs from {@code connections} only where the seeds are Sentinels. */
    Router(Connections connections, List<HostAndPort> seeds, Optional<String> sentinelName, Connections toSeeds) {
        this.connections = connections;
        this.toSeeds = toSeeds;
        this.topology = new Topology(seeds, sentinelName, toSeeds, threads);
    }

    /** Returns by the deadline, and leaves what became of each request in it. If it throws, it has sent none. */
    void send(List<Request> requests, Deadline deadline) {
        if (threads.isShutdown()) {
            throw StoreFailures.closed();
        }
        Deadlines.requireTimeLeft(deadline, "Redis");
        topology.prepare(deadline);
        dispatch(requests, deadline);
    }

    private void dispatch(List<Request> requests, Deadline deadline) {
        Map<HostAndPort, List<Request>> byNode =
                requests.stream().collect(Collectors.groupingBy(request -> request.node(topology)));
        if (byNode.size() == 1
                && Deadlines.fitsSocketBuffer(
                        requests.stream().mapToInt(Request::size).sum())) {
            // Nothing but the wait for a reply can block, so this thread can do it all.
            HostAndPort node = byNode.keySet().iterator().next();
            Optional<Connection> idle = connections.takeAtOnce(node, deadline);
            if (idle.isPresent()) {
                deliver(node, idle::get, requests, deadline);
                return;
            }
        }
        List<Callable<Object>> deliveries = new ArrayList<>();
        byNode.forEach((node, its) -> deliveries.add(
                Executors.callable(() -> deliver(node, () -> connections.take(node, deadline), its, deadline))));
        try {
            threads.invokeAll(deliveries, deadline.remainingMillis() + 1, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RejectedExecutionException ignored) {
            // The store was closed just now. Each request knows whether it went out.
        }
    }

    private void deliver(HostAndPort node, Supplier<Connection> source, List<Request> requests, Deadline deadline) {
        List<Request> again = new ArrayList<>();
        try (Connection connection = source.get()) {
            settings.check(node, connection, deadline);
            topology.meet(node, connection, deadline);
            int timeout = connection.getSoTimeout();
            try {
                exchange(node, connection, requests, again, deadline);
                Replies.restoreTimeout(connection, timeout);
            } catch (RuntimeException | Error e) {
                // Replies that are still to come would be taken for those of its next user.
                connection.setBroken();
                throw e;
            }
        } catch (RuntimeException | LinkageError e) {
            requests.forEach(request -> request.lost(e, node));
            distrust(node);
            return;
        }
        if (!again.isEmpty() && !deadline.hasPassed()) {
            dispatch(again, deadline);
        }
    }

    private void exchange(
            HostAndPort node, Connection connection, List<Request> requests, List<Request> again, Deadline deadline) {
        List<Request> sent = requests.stream().filter(Request::depart).toList();
        connection.setSoTimeout(Deadlines.timeoutMillis(deadline));
        sent.forEach(request -> request.write(connection));
        boolean misdirected = false;
        for (Request request : sent) {
            connection.setSoTimeout(Deadlines.timeoutMillis(deadline));
            try {
                request.read(connection);
            } catch (JedisDataException error) {
                if (request.refused(error, node)) {
                    again.add(request);
                }
                if (error instanceof JedisMovedDataException) {
                    topology.moved(request.group, request.node(topology));
                }
                misdirected |= Failures.isMisdirected(error);
            }
        }
        if (misdirected) {
            connection.setBroken();
            distrust(node);
        }
    }

    /** The node may have restarted or been replaced, or its name may lead to another server by now. */
    private void distrust(HostAndPort node) {
        connections.endIdle(node);
        topology.suspect(node);
    }

    void close() {
        threads.shutdownNow();
        connections.close();
        toSeeds.close();
        DaemonThreads.awaitEnd(threads, Duration.ofSeconds(1));
    }
}
