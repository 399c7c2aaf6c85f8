package io.counters.redis;

import io.counters.CountersException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import io.counters.support.Damage;
import io.counters.support.Deadlines;
import io.counters.support.StoreFailures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Knows the primary of each group of keys. A lone host is that for all, until it turns out to be a Cluster's node.
 * Look-ups run in the background, and only the first is waited for. Thread-safe.
 */
final class Topology {
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    /** A primary that Sentinel has replaced takes writes for some seconds more, so no error would tell of it. */
    private static final Duration SENTINELS_TRUSTED = Duration.ofSeconds(1);

    private final List<HostAndPort> seeds;
    private final Optional<String> sentinelName;
    private final Connections connections;
    private final Executor threads;
    private final AtomicReferenceArray<HostAndPort> owners = new AtomicReferenceArray<>(Layout.GROUPS);
    private final List<HostAndPort> contacts;
    private CompletableFuture<?> lookUp = CompletableFuture.completedFuture(null);
    private boolean changes;
    private volatile boolean known;
    private volatile boolean met;
    private volatile boolean sentinelsAgree;
    private volatile Deadline trustedUntil = Deadline.after(Duration.ZERO);

    /** {@code connections} lead to the seeds, which are Sentinels if they know the primary by a name. */
    Topology(List<HostAndPort> seeds, Optional<String> sentinelName, Connections connections, Executor threads) {
        this.seeds = seeds;
        this.sentinelName = sentinelName;
        this.connections = connections;
        this.threads = threads;
        contacts = new ArrayList<>(seeds);
        changes = seeds.size() > 1 || sentinelName.isPresent();
        known = !changes;
        met = changes || seeds.contains(BorrowedConnections.ONLY_NODE);
        IntStream.range(0, Layout.GROUPS).forEach(group -> owners.set(group, seeds.get(0)));
    }

    /** Returns once {@link #owner} is worth asking. */
    void prepare(Deadline deadline) {
        if (!known) {
            try {
                Deadlines.await(lookUp(), deadline, "Redis", false);
            } catch (ExecutionException e) {
                throw Failures.ofConnection(e.getCause() == null ? e : e.getCause(), seeds.get(0), false);
            }
        } else if (sentinelName.isPresent() && trustedUntil.hasPassed()) {
            var unused = lookUp();
        }
    }

    /** Asks a lone host once for the rest of its Cluster, since it redirects nothing while it has the keys in use. */
    void meet(HostAndPort node, Connection connection, Deadline deadline) {
        if (met) {
            return;
        }
        try {
            // Unlike CLUSTER, this needs no right.
            Object hello = Replies.ask(connection, deadline, Command.HELLO);
            if ("cluster".equals(BuilderFactory.ENCODED_OBJECT_MAP.build(hello).get("mode"))) {
                askCluster(connection, node, deadline);
            }
        } catch (JedisDataException ignored) {
            // A redirection will tell.
        }
        met = true;
    }

    HostAndPort owner(int group) {
        return owners.get(group);
    }

    /** Takes a Cluster's word that a group has another primary, and asks what else has moved. */
    synchronized void moved(int group, HostAndPort to) {
        owners.set(group, to);
        changes = true;
        var unused = lookUp();
    }

    /** Asks whether a node has been replaced: not the node itself, and not a lone witness, who may be cut off. */
    synchronized void suspect(HostAndPort node) {
        if (changes && lookUp.isDone()) {
            Collections.rotate(contacts, sentinelsAgree ? 0 : -1);
            askLast(node);
            var unused = lookUp();
        }
    }

    /** A node that does not know by which host it is reached announces none. */
    static HostAndPort announced(HostAndPort address, HostAndPort by) {
        return address.getHost().isEmpty() ? new HostAndPort(by.getHost(), address.getPort()) : address;
    }

    private synchronized CompletableFuture<?> lookUp() {
        if (lookUp.isDone()) {
            List<HostAndPort> inTurn = List.copyOf(contacts);
            trustedUntil = Deadline.after(SENTINELS_TRUSTED);
            try {
                lookUp = CompletableFuture.runAsync(() -> ask(inTurn), threads);
            } catch (RejectedExecutionException e) {
                lookUp = CompletableFuture.failedFuture(StoreFailures.closed());
            }
        }
        return lookUp;
    }

    private synchronized void askLast(HostAndPort node) {
        if (contacts.remove(node)) {
            contacts.add(node);
        }
    }

    private void ask(List<HostAndPort> inTurn) {
        List<CountersException> failures = new ArrayList<>();
        List<HostAndPort> votes = new ArrayList<>();
        boolean majority = false;
        for (int i = 0; i < inTurn.size() && !majority; i++) {
            HostAndPort contact = inTurn.get(i);
            try (Connection connection = connections.take(contact, Deadline.after(PATIENCE))) {
                if (sentinelName.isEmpty()) {
                    askCluster(connection, contact, Deadline.after(PATIENCE));
                    known = true;
                    return;
                }
                HostAndPort named = askSentinel(connection, contact, sentinelName.get());
                votes.add(named);
                majority = 2 * Collections.frequency(votes, named) > inTurn.size();
            } catch (RuntimeException e) {
                failures.add(Failures.ofConnection(e, contact, false));
                askLast(contact);
            }
        }
        // One Sentinel that has missed a failover would lead back to the old primary, which has no later receipt.
        HostAndPort primary = votes.stream()
                .max(Comparator.comparingInt(named -> Collections.frequency(votes, named)))
                .orElseThrow(() -> failures.stream()
                        .filter(StoreUnavailableException.class::isInstance)
                        .findFirst()
                        .orElse(failures.get(0)));
        IntStream.range(0, Layout.GROUPS).forEach(group -> owners.set(group, primary));
        sentinelsAgree = majority;
        known = true;
    }

    private static HostAndPort askSentinel(Connection connection, HostAndPort contact, String name) {
        Object reply =
                Replies.ask(connection, Deadline.after(PATIENCE), Command.SENTINEL, "GET-MASTER-ADDR-BY-NAME", name);
        if (reply == null) {
            throw new StoreRejectedException("the Sentinel at " + contact + " knows no primary named "
                    + Damage.quoted(name) + "; check the option sentinel");
        }
        return address(reply);
    }

    /** Each range of slots comes as its first, its last, its primary and its replicas. */
    private void askCluster(Connection connection, HostAndPort contact, Deadline deadline) {
        Set<HostAndPort> nodes = new LinkedHashSet<>();
        Map<Integer, HostAndPort> primaries = new HashMap<>();
        for (Object each : Replies.list(Replies.ask(connection, deadline, Command.CLUSTER, "SLOTS"))) {
            List<?> range = Replies.list(each);
            List<HostAndPort> holders = range.stream()
                    .skip(2)
                    .map(node -> announced(address(node), contact))
                    .toList();
            nodes.addAll(holders);
            IntStream.range(0, Layout.GROUPS)
                    .filter(group -> Layout.slot(group) >= Replies.number(range.get(0))
                            && Layout.slot(group) <= Replies.number(range.get(1)))
                    .forEach(group -> primaries.put(group, holders.get(0)));
        }
        synchronized (this) {
            // A Cluster of one node stays where the URI has it, which may be behind a forwarded port.
            changes |= nodes.size() > 1;
            if (changes) {
                primaries.forEach(owners::set);
                nodes.addAll(seeds);
                contacts.retainAll(nodes);
                nodes.stream().filter(node -> !contacts.contains(node)).forEachOrdered(contacts::add);
            }
        }
    }

    private static HostAndPort address(Object reply) {
        List<?> parts = Replies.list(reply);
        return new HostAndPort(Replies.text(parts.get(0)), (int) Replies.number(parts.get(1)));
    }
}
