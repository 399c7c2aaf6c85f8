package io.counters.redis;

import io.counters.spi.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;

/** Looks at each node's settings once, and warns once of each that can lose counts. Thread-safe. */
final class ServerSettings {
    private static final Logger LOG = LoggerFactory.getLogger(ServerSettings.class);

    private final Set<HostAndPort> checked = ConcurrentHashMap.newKeySet();
    private final Set<String> told = ConcurrentHashMap.newKeySet();

    void check(HostAndPort node, Connection connection, Deadline deadline) {
        if (checked.contains(node)) {
            return;
        }
        try {
            Object reply = Replies.ask(connection, deadline, Command.CONFIG, "GET", "maxmemory*", "*append*");
            warn(node, risks(BuilderFactory.STRING_MAP.build(reply)));
        } catch (JedisDataException ignored) {
            // Managed services and narrow ACLs forbid CONFIG.
        }
        checked.add(node);
    }

    private synchronized void warn(HostAndPort node, List<String> risks) {
        List<String> untold = risks.stream().filter(told::add).toList();
        if (!untold.isEmpty()) {
            LOG.warn("{} can lose counts. {}", Failures.name(node), String.join(" ", untold));
        }
    }

    private static List<String> risks(Map<String, String> settings) {
        List<String> risks = new ArrayList<>();
        if (settings.getOrDefault("maxmemory-policy", "").startsWith("allkeys-")
                && !"0".equals(settings.get("maxmemory"))) {
            risks.add("When memory is full it evicts counters: set maxmemory-policy noeviction.");
        }
        if ("no".equals(settings.get("appendonly"))) {
            risks.add(
                    "A restart loses every write since the last snapshot: set appendonly yes and appendfsync always.");
        } else if (!settings.getOrDefault("appendfsync", "always").equals("always")) {
            risks.add("A crash loses the latest acknowledged writes: set appendfsync always.");
        }
        if ("yes".equals(settings.get("no-appendfsync-on-rewrite"))) {
            risks.add("A crash during a rewrite loses acknowledged writes: set no-appendfsync-on-rewrite no.");
        }
        return risks;
    }
}
