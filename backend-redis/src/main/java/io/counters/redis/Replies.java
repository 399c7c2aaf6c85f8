package io.counters.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.spi.Deadline;
import io.counters.support.Deadlines;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol.Command;

/** Reads replies as Jedis gives them. A null reads as empty. */
final class Replies {
    private Replies() {}

    /** Returns the reply to one command, and leaves the connection's timeout as it was. */
    static @Nullable Object ask(Connection connection, Deadline deadline, Command command, String... arguments) {
        int timeout = connection.getSoTimeout();
        try {
            connection.setSoTimeout(Deadlines.timeoutMillis(deadline));
            connection.sendCommand(command, arguments);
            return connection.getOne();
        } finally {
            restoreTimeout(connection, timeout);
        }
    }

    /** The application's connections go back to its pool. */
    static void restoreTimeout(Connection connection, int timeout) {
        if (!connection.isBroken()) {
            connection.setSoTimeout(timeout);
        }
    }

    static List<?> list(@Nullable Object reply) {
        return reply == null ? List.of() : (List<?>) reply;
    }

    static String text(@Nullable Object reply) {
        return reply == null ? "" : new String((byte[]) reply, UTF_8);
    }

    static long number(@Nullable Object reply) {
        return reply instanceof Long number ? number : Long.parseLong(text(reply));
    }
}
