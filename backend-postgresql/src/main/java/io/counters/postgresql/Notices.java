package io.counters.postgresql;

import io.counters.jdbc.Session;
import io.counters.spi.Deadline;
import io.counters.support.Watchers;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/** Which changes are announced, and the connection that hears of them. */
final class Notices implements Watchers.Feed {
    /** Takes an array of payloads. Transactions that notify commit one at a time. */
    static final String SEND = "SELECT count(pg_notify('counters', n)) FROM unnest(?::text[]) n";

    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(5);
    private static final int INTERRUPT_CHECK_MILLIS = 200;

    private final Database database;
    private boolean behindPooler;

    Notices(Database database) {
        this.database = database;
    }

    /** Returns the payload that announces a change of this cell, if any does. Any role may listen, so it is a hash. */
    static Optional<String> of(String key) {
        return Watchers.isAnnounced(key) ? Optional.of(Integer.toString(key.hashCode())) : Optional.empty();
    }

    /** Behind a pooler nothing can be heard. The feed then only signals, each time that it is started again. */
    @Override
    public void listen(Watchers watchers) throws SQLException {
        if (!behindPooler) {
            Session session = database.take(Deadline.after(CHECK_INTERVAL));
            try {
                behindPooler = !Database.isDirect(session);
                if (!behindPooler) {
                    hear(session, watchers);
                }
            } finally {
                database.discard(session);
            }
        }
        watchers.signalAll();
    }

    private static void hear(Session session, Watchers watchers) throws SQLException {
        PGConnection driver = session.connection().unwrap(PGConnection.class);
        session.onClose(() -> {
            session.once("UNLISTEN counters");
            driver.getNotifications();
        });
        session.once("LISTEN counters");
        watchers.signalAll();
        while (!watchers.keys().isEmpty()) {
            Deadline check = Deadline.after(CHECK_INTERVAL);
            while (!check.hasPassed() && !Thread.currentThread().isInterrupted()) {
                for (PGNotification notice : driver.getNotifications(INTERRUPT_CHECK_MILLIS)) {
                    watchers.signal(notice.getParameter());
                }
            }
            // A connection that has died in silence would otherwise pass for a quiet one.
            session.once("SELECT 1");
        }
    }
}
