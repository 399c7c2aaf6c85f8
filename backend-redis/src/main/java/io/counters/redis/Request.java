package io.counters.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.CountersException;
import io.counters.support.StoreFailures;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/**
 * One call of a script, and what became of it. It goes out again only after a server has said that it did not run. The
 * caller may give it up while another thread works on it, and then it does not go out any more.
 */
final class Request {
    private static final int MOST_SENDS = 6;

    final int group;
    private final Script.Text script;
    private final boolean writes;
    private final String key;
    private final byte[][] words;

    private @Nullable HostAndPort redirectedTo;
    private boolean asking;
    private boolean withSource;
    private int sends;
    private boolean underWay;
    private boolean givenUp;
    private boolean answered;
    private boolean damaged;
    private @Nullable Object reply;
    private @Nullable CountersException failure;

    /** An argument is a {@code byte[]}, or else stands for its text. */
    Request(Script.Text script, boolean writes, int group, List<String> keys, List<?> arguments) {
        this.script = script;
        this.writes = writes;
        this.group = group;
        this.key = keys.get(0);
        words = new byte[2 + keys.size() + arguments.size()][];
        int next = 0;
        for (List<?> part : List.of(List.of(script.digest(), keys.size()), keys, arguments)) {
            for (Object word : part) {
                words[next++] = bytes(word);
            }
        }
    }

    private static byte[] bytes(Object word) {
        return word instanceof byte[] bytes ? bytes : word.toString().getBytes(UTF_8);
    }

    /** Returns about how many bytes it takes to send. */
    synchronized int size() {
        int size = withSource ? script.source().length() : 0;
        for (byte[] word : words) {
            size += word.length + 8;
        }
        return size;
    }

    synchronized HostAndPort node(Topology topology) {
        return redirectedTo == null ? topology.owner(group) : redirectedTo;
    }

    /** Returns whether it may go out, and if so takes it to be under way. */
    synchronized boolean depart() {
        if (!givenUp) {
            sends++;
            underWay = true;
            failure = null;
        }
        return !givenUp;
    }

    void write(Connection connection) {
        if (asking) {
            connection.sendCommand(Command.ASKING);
        }
        if (withSource) {
            words[0] = bytes(script.source());
        }
        connection.sendCommand(withSource ? Command.EVAL : Command.EVALSHA, words);
    }

    /** Takes its reply from the connection, and throws it if it is an error. */
    void read(Connection connection) {
        if (asking) {
            connection.getMany(1);
        }
        Object received = connection.getOne();
        synchronized (this) {
            reply = received;
            answered = true;
        }
    }

    /** Notes a node's error, and returns whether that says how to send it again. */
    synchronized boolean refused(JedisDataException error, HostAndPort node) {
        failure = Failures.ofReply(error, node, key, writes);
        damaged = Failures.isDamage(error);
        if (error instanceof JedisRedirectionException redirection) {
            redirectedTo = Topology.announced(redirection.getTargetNode(), node);
            asking = error instanceof JedisAskDataException;
        } else if (error instanceof JedisNoScriptException) {
            withSource = true;
        } else {
            return false;
        }
        underWay = false;
        return sends < MOST_SENDS;
    }

    /** Notes that its connection failed, unless its reply came first. */
    synchronized void lost(Throwable cause, HostAndPort node) {
        if (failure == null || !underWay) {
            failure = Failures.ofConnection(cause, node, underWay && writes);
        }
    }

    /** Returns the reply, or throws what is known of the request by now. */
    synchronized @Nullable Object reply() {
        givenUp = true;
        if (answered) {
            return reply;
        }
        throw failure != null
                ? failure
                : StoreFailures.unanswered("Redis did not answer in time", underWay && writes, new TimeoutException());
    }

    /** Throws as {@link #reply} does, unless it is the record that is to blame. */
    synchronized void requireAnswer() {
        if (!damaged) {
            reply();
        }
    }
}
