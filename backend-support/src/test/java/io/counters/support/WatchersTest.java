package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.counters.Subscription;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WatchersTest {
    private final Semaphore disconnects = new Semaphore(0);
    private final AtomicInteger connections = new AtomicInteger();
    private final AtomicInteger keyChanges = new AtomicInteger();
    private final AtomicInteger signals = new AtomicInteger();
    private final AtomicReference<Thread> thread = new AtomicReference<>();
    private final Watchers watchers = new Watchers("acme-watch", new Watchers.Feed() {
        @Override
        public void listen(Watchers to) throws IOException {
            thread.set(Thread.currentThread());
            to.signalAll();
            connections.incrementAndGet();
            disconnects.acquireUninterruptibly();
            throw new IOException("disconnected");
        }

        @Override
        public void keysChanged() {
            keyChanges.incrementAndGet();
        }
    });

    @AfterEach
    void close() {
        watchers.close(disconnects::release);
    }

    @Test
    void ofTheLibrarysKeysOnlyThoseOfLatchesAreAnnounced() {
        assertThat(List.of("n/latch/site/a", "n/latch-shard/1.0/a", "n/xdc-latch/-/a/b", "n/xdc-part/1.up.site/"))
                .allMatch(Watchers::isAnnounced);
        assertThat(List.of("n/long/-/a", "n/new-kind/-/", "latch/shard/latch/latch/a"))
                .noneMatch(Watchers::isAnnounced);
        assertThat(List.of("", "a", "n/a", "n/long/a")).allMatch(Watchers::isAnnounced);
    }

    @Test
    void aWatchHearsOfItsStartItsOwnKeyAndEachReconnection() {
        watchers.watch("a", signals::incrementAndGet);
        await().until(() -> connections.get() == 1);
        assertThat(signals).hasValue(2);

        watchers.signal("a");
        watchers.signal("b");
        assertThat(signals).hasValue(3);

        disconnects.release();
        await().until(() -> connections.get() == 2);
        assertThat(signals).hasValue(4);
    }

    @Test
    void aKeyIsWatchedUntilItsLastWatchEnds() {
        Runnable same = signals::incrementAndGet;
        Subscription one = watchers.watch("a", same);
        Subscription other = watchers.watch("a", same);

        one.close();
        one.close();
        assertThat(watchers.keys()).containsExactly("a");
        other.close();

        assertThat(watchers.keys()).isEmpty();
        assertThat(keyChanges).hasValue(2);
    }

    @Test
    void theThreadEndsWithTheLastWatchAndReturnsWithTheNext() {
        Subscription watch = watchers.watch("a", () -> {});
        await().until(() -> connections.get() == 1);

        watch.close();
        disconnects.release();
        await().until(() -> !thread.get().isAlive());
        watchers.watch("b", () -> {});

        await().untilAsserted(() -> assertThat(connections).hasValue(2));
    }

    @Test
    void closingEndsTheThreadAndLaterWatchesHearNothing() {
        watchers.watch("a", () -> {});
        await().until(() -> connections.get() == 1);

        close();
        watchers.watch("b", signals::incrementAndGet);
        watchers.signalAll();

        await().until(() -> !thread.get().isAlive());
        assertThat(signals).hasValue(0);
    }
}
