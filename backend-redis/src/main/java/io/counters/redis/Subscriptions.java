package io.counters.redis;

import io.counters.spi.Deadline;
import io.counters.support.Watchers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisAccessControlException;

/**
 * Keeps each watched cell's channel subscribed on the cell's primary. The channels are sharded ones, so that a Cluster
 * does not tell every node of every add. At each change of the watches, and every second, it puts right what differs.
 */
final class Subscriptions implements Watchers.Feed {
    private static final Logger LOG = LoggerFactory.getLogger(Subscriptions.class);
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Router router;
    private final Layout layout;
    private final Semaphore changed = new Semaphore(0);
    private volatile boolean forbidden;

    Subscriptions(Router router, Layout layout) {
        this.router = router;
        this.layout = layout;
    }

    /** Returns whether the user has turned out to have no right to subscribe. */
    boolean areForbidden() {
        return forbidden;
    }

    @Override
    public void keysChanged() {
        changed.release();
    }

    @Override
    public void listen(Watchers watchers) throws InterruptedException {
        Map<HostAndPort, Subscriber> subscribers = new HashMap<>();
        try {
            // Connections outlast their last watch by a second, since one wait often follows another.
            for (boolean quiet = false;
                    !quiet || !watchers.keys().isEmpty();
                    quiet = !changed.tryAcquire(1, TimeUnit.SECONDS)) {
                changed.drainPermits();
                router.topology.prepare(Deadline.after(PATIENCE));
                Map<HostAndPort, Set<String>> wanted = watchers.keys().stream()
                        .collect(Collectors.groupingBy(
                                key -> router.topology.owner(Layout.group(key)),
                                Collectors.mapping(layout::cellKey, Collectors.toSet())));
                subscribers.values().removeIf(subscriber -> subscriber.ended);
                wanted.keySet().forEach(node -> subscribers.computeIfAbsent(node, its -> start(its, watchers)));
                subscribers.forEach((node, subscriber) -> subscriber.want(wanted.getOrDefault(node, Set.of())));
            }
        } finally {
            subscribers.values().forEach(Subscriber::end);
        }
    }

    private Subscriber start(HostAndPort node, Watchers watchers) {
        Subscriber subscriber = new Subscriber(node, watchers);
        router.threads.execute(subscriber::read);
        return subscriber;
    }

    /** One node's connection. The feed's thread writes to it, and another reads. */
    private final class Subscriber {
        private final HostAndPort node;
        private final Watchers watchers;
        private final Set<String> channels = ConcurrentHashMap.newKeySet();
        private @Nullable Connection connection;
        private volatile boolean ended;

        Subscriber(HostAndPort node, Watchers watchers) {
            this.node = node;
            this.watchers = watchers;
        }

        synchronized void want(Set<String> wanted) {
            Connection open = connection;
            if (open == null) {
                return;
            }
            try {
                for (String channel : List.copyOf(channels)) {
                    if (!wanted.contains(channel) && channels.remove(channel)) {
                        open.sendCommand(Command.SUNSUBSCRIBE, channel);
                    }
                }
                wanted.stream().filter(channels::add).forEach(channel -> open.sendCommand(Command.SSUBSCRIBE, channel));
                // Its answer keeps the reader from timing out. Asking for no replies only flushes.
                open.sendCommand(Command.PING);
                open.getMany(0);
            } catch (RuntimeException e) {
                end();
            }
        }

        void read() {
            try {
                Connection open = router.connections.take(node, Deadline.after(PATIENCE));
                synchronized (this) {
                    connection = open;
                }
                open.setSoTimeout((int) PATIENCE.toMillis());
                changed.release();
                while (!ended) {
                    readOne(open);
                }
            } catch (RuntimeException e) {
                LOG.debug("Cannot listen to {} for now", Failures.name(node), e);
                if (!ended) {
                    router.topology.suspect(node);
                }
            } finally {
                end();
            }
        }

        private void readOne(Connection open) {
            try {
                if (open.getUnflushedObject() instanceof List<?> message && message.size() == 3) {
                    String channel = Replies.text(message.get(1));
                    if (!Replies.text(message.get(0)).equals("sunsubscribe")) {
                        watchers.signal(layout.keyOfCell(channel));
                    } else if (channels.remove(channel)) {
                        // Nobody asked for this, so the channel's slot has moved.
                        router.topology.suspect(node);
                    }
                }
            } catch (JedisAccessControlException e) {
                forbidden = true;
            }
        }

        synchronized void end() {
            ended = true;
            Connection open = connection;
            connection = null;
            try (open) {
                if (open != null) {
                    open.setBroken();
                }
            } catch (RuntimeException e) {
                LOG.debug("The client's pool failed to replace a connection", e);
            }
        }
    }
}
