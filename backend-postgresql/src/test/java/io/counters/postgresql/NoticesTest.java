package io.counters.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.counters.Counters;
import io.counters.spi.Cell;
import io.counters.spi.Store;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

class NoticesTest extends OnSchema {
    @Test
    void onlyLatchesNotify() throws SQLException {
        Connection listener = connect();
        sql(listener, "LISTEN counters");
        Counters counters = counters();

        counters.atomicLong("a").add(1);
        counters.atomicLong("a").add(1, "key");
        counters.shardedCounter("a").add(1);
        counters.idSequence("a", 10).next();
        counters.admin().deleteShardedCounter("a").join();
        Store store = store();
        Cell ofNewKind = store.create(blank("n/new-kind/-/a"), patiently());
        store.apply(add(ofNewKind, 1), patiently());
        store.remove(ofNewKind.key(), ofNewKind.epoch(), patiently());
        assertThat(store.watch(ofNewKind.key(), () -> {})).isEmpty();
        sql("NOTIFY counters, 'last'");

        assertThat(listener.unwrap(PGConnection.class).getNotifications(60_000))
                .extracting(PGNotification::getParameter)
                .containsExactly("last");
        counters.createCountDownLatch("a", 1);
        assertThat(listener.unwrap(PGConnection.class).getNotifications(60_000)).isNotEmpty();
    }

    @Test
    void aWatchHearsAgainAfterItsConnectionIsEnded() throws SQLException {
        Store store = store();
        Cell cell = store.create(blank("n/latch/-/a"), patiently());
        AtomicInteger signals = new AtomicInteger();
        closing(store.watch(cell.key(), signals::incrementAndGet).orElseThrow());
        await().until(() -> signals.get() == 2);

        sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = '" + name + "'"
                + " AND query NOT LIKE '%COMMIT'");
        await().until(() -> signals.get() == 3);
        store.apply(add(cell, 1), patiently());

        await().until(() -> signals.get() == 4);
    }

    @Test
    void behindPgBouncerAWatchTicksAndLeavesNoServerListening() throws SQLException {
        AtomicInteger signals = new AtomicInteger();
        Store store = closing(open(BOUNCER.get().uri()));
        closing(store.watch("n/latch/-/" + name, signals::incrementAndGet).orElseThrow());

        await().until(() -> signals.get() > 3);

        Connection pooled = closing(DriverManager.getConnection(BOUNCER.get().jdbcUrl() + "&prepareThreshold=0"));
        for (int turn = 0; turn < 40; turn++) {
            assertThat(sql(pooled, "SELECT pg_listening_channels()")).isEmpty();
        }
    }

    @Test
    void theApplicationsPoolLendsAListenerOnlyIfAskedAndGetsItBackDeaf() throws SQLException {
        assertThat(closing(PostgresqlStore.using(pool(1))).watch("a", () -> {})).isEmpty();
        HikariDataSource listening = pool(1);
        Store store = closing(PostgresqlStore.using(pool(1), listening));
        AtomicInteger signals = new AtomicInteger();
        closing(store.watch("a", signals::incrementAndGet).orElseThrow());
        await().until(() -> signals.get() == 2);

        store.create(blank("a"), patiently());
        await().until(() -> signals.get() == 3);
        store.close();

        assertThat(sql(closing(listening.getConnection()), "SELECT pg_listening_channels()"))
                .isEmpty();
    }
}
