package io.counters.redis;

import io.counters.CountersException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.StoredFormat;
import io.counters.support.Addresses;
import io.counters.support.Causes;
import io.counters.support.Damage;
import io.counters.support.StoreFailures;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/** Says what an error of Redis, or of the connection to it, means for a request. */
final class Failures {
    private static final String RIGHTS = "grant the user the rights that the manual lists for Redis";
    private static final String LOGIN = "check the options user and password, or sentinel-user and sentinel-password";

    /** The codes with which a server turns a script away for now, before it has run. */
    private static final Set<String> PASSING = Set.of(
            "ASK",
            "BUSY",
            "CLUSTERDOWN",
            "LOADING",
            "MASTERDOWN",
            "MOVED",
            "NOREPLICAS",
            "NOSCRIPT",
            "READONLY",
            "TRYAGAIN");

    /** What time does not cure, and the way out. */
    private static final Map<Pattern, String> LASTING = Map.of(
            Pattern.compile("^(NOAUTH|WRONGPASS|DENIED|ERR AUTH)"),
            LOGIN,
            Pattern.compile("^(NOPERM|ERR ACL failure|ERR The user executing the script)"),
            RIGHTS,
            Pattern.compile("^OOM"),
            "raise maxmemory or remove data",
            Pattern.compile("^MISCONF"),
            "the server cannot write to its disk; see its log",
            Pattern.compile("^ERR Error compiling script"),
            "the library needs Redis 7 or Valkey",
            Pattern.compile("^ERR (DB index|SELECT is not allowed)"),
            "name a database that the server has, or none",
            Pattern.compile("^ERR (unknown command|This instance has cluster support disabled)"),
            "a URI names one server that runs scripts, or the nodes of a Cluster, or Sentinels with ?sentinel=NAME");

    private Failures() {}

    /** Returns whether a script found a record that it cannot read. */
    static boolean isDamage(JedisDataException error) {
        return Set.of("DAMAGED", "FORMAT", "WRONGTYPE").contains(word(error, 0));
    }

    /** Returns whether the node may no longer be the one to ask. */
    static boolean isMisdirected(JedisDataException error) {
        return Set.of("CLUSTERDOWN", "MASTERDOWN", "NOREPLICAS", "READONLY").contains(word(error, 0));
    }

    /** Sorts the error that a script on this key got. */
    static CountersException ofReply(JedisDataException error, HostAndPort node, String key, boolean writes) {
        if (!isDamage(error)) {
            return ofError(error, node, writes);
        }
        try {
            return Damage.named(() -> "the key " + Damage.quoted(key), () -> {
                if (word(error, 0).equals("FORMAT")) {
                    StoredFormat.check(Long.parseLong(word(error, 1)));
                }
                throw Damage.rejection(
                        word(error, 0).equals("WRONGTYPE")
                                ? "it, or the key of its marks or its index, is of another type"
                                : "its " + word(error, 1) + " cannot be read");
            });
        } catch (StoreRejectedException e) {
            return e;
        }
    }

    /** Sorts whatever was thrown while connecting, sending or waiting. */
    static CountersException ofConnection(Throwable failure, HostAndPort node, boolean mayHaveWritten) {
        if (!mayHaveWritten && failure instanceof CountersException sorted) {
            return sorted;
        }
        if (!mayHaveWritten && failure instanceof JedisDataException error) {
            return ofError(error, node, false);
        }
        Throwable root = Causes.root(failure);
        boolean saysEnough = root instanceof SocketException
                || root instanceof SocketTimeoutException
                || root instanceof JedisConnectionException;
        String cause = StoreFailures.oneLine(saysEnough ? String.valueOf(root.getMessage()) : root.toString());
        return !mayHaveWritten && Causes.isTlsRefusal(failure)
                ? new StoreRejectedException(
                        "TLS with " + name(node) + " failed: " + cause
                                + "; check tls-ca, tls-cert, and that the server's certificate names this host",
                        failure)
                : StoreFailures.unanswered("no answer from " + name(node) + ": " + cause, mayHaveWritten, failure);
    }

    private static CountersException ofError(JedisDataException error, HostAndPort node, boolean writes) {
        String text = StoreFailures.oneLine(String.valueOf(error.getMessage()));
        String said = name(node) + " said: " + text;
        if (PASSING.contains(word(error, 0))) {
            return new StoreUnavailableException(said, error);
        }
        return LASTING.entrySet().stream()
                .filter(known -> known.getKey().matcher(text).find())
                .findFirst()
                .<CountersException>map(known -> new StoreRejectedException(said + "; " + known.getValue(), error))
                // A proxy may say this of a script that it has passed on.
                .orElseGet(() -> StoreFailures.unanswered(said, writes, error));
    }

    static String name(HostAndPort node) {
        return node.equals(BorrowedConnections.ONLY_NODE)
                ? "Redis"
                : "Redis at " + Addresses.text(node.getHost(), node.getPort());
    }

    private static String word(JedisDataException error, int index) {
        String[] words = String.valueOf(error.getMessage()).split(" ", 3);
        return index < words.length ? words[index] : "";
    }
}
