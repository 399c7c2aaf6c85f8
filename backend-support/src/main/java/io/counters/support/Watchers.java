package io.counters.support;

import io.counters.Subscription;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The watches of a store that hears of changes on one blocking connection. While there is a watch, one thread runs the
 * {@link Feed}, and runs it again shortly after it ends. Thread-safe.
 */
public final class Watchers {
    private static final Logger LOG = LoggerFactory.getLogger(Watchers.class);
    private static final long RESTART_MILLIS = 200;
    private static final Set<String> LATCH_KINDS = Set.of("latch", "latch-shard", "xdc-latch", "xdc-part");

    /** The store's side. */
    @FunctionalInterface
    public interface Feed {
        /**
         * Connects, subscribes, calls {@link #signalAll}, and then {@link #signal} for each change. It should return
         * once no {@link #keys} are left, and must when it is interrupted or disconnected.
         */
        void listen(Watchers watchers) throws Exception;

        /** Tells a feed that subscribes key by key that the {@link #keys} have changed. It must not block. */
        default void keysChanged() {}
    }

    private final Feed feed;
    private final ExecutorService thread;
    private final Map<String, Set<Watch>> watches = new HashMap<>();
    private boolean listening;

    /** Starts no thread yet. */
    public Watchers(String threadName, Feed feed) {
        this.feed = feed;
        this.thread = new ThreadPoolExecutor(
                0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new DaemonThreads(threadName));
    }

    /**
     * Returns whether a store whose writers pay to announce a change should do so for this key. Of its own keys,
     * {@code NAMESPACE/KIND/PART/NAME}, the library watches only those of latches. A key of any other shape is
     * announced. For a key that is not, {@link io.counters.spi.Store#watch} returns empty.
     */
    public static boolean isAnnounced(String key) {
        String[] fields = key.split("/", 4);
        return fields.length < 4 || LATCH_KINDS.contains(fields[1]);
    }

    /** Does what {@link io.counters.spi.Store#watch} asks, with a first signal at once. Once closed, it does nothing. */
    public Subscription watch(String key, Runnable onChange) {
        Watch watch = new Watch(key, onChange);
        boolean first;
        synchronized (this) {
            if (thread.isShutdown()) {
                return () -> {};
            }
            first = !watches.containsKey(key);
            watches.computeIfAbsent(key, unwatched -> new LinkedHashSet<>()).add(watch);
            if (!listening) {
                listening = true;
                thread.execute(this::listen);
            }
        }
        if (first) {
            feed.keysChanged();
        }
        onChange.run();
        return watch;
    }

    /** Returns the keys that are watched now. */
    public synchronized Set<String> keys() {
        return Set.copyOf(watches.keySet());
    }

    /** Tells the key's watches, if it has any, on this thread. */
    public void signal(String key) {
        watchesOf(key).forEach(watch -> watch.onChange.run());
    }

    /** Tells every watch, since changes may have been missed. */
    public void signalAll() {
        keys().forEach(this::signal);
    }

    /** Ends the watches, interrupts the feed, runs {@code disconnect} to unblock it, and waits up to a second. */
    public void close(Runnable disconnect) {
        synchronized (this) {
            watches.clear();
            thread.shutdownNow();
        }
        disconnect.run();
        DaemonThreads.awaitEnd(thread, Duration.ofSeconds(1));
    }

    private synchronized List<Watch> watchesOf(String key) {
        return List.copyOf(watches.getOrDefault(key, Set.of()));
    }

    private synchronized boolean goesOn() {
        listening = !watches.isEmpty();
        return listening;
    }

    private void listen() {
        while (goesOn()) {
            try {
                feed.listen(this);
            } catch (Exception | LinkageError e) {
                LOG.debug("Cannot watch the store for now", e);
            }
            pause();
        }
    }

    private void pause() {
        try {
            if (!thread.isShutdown()) {
                Thread.sleep(RESTART_MILLIS);
            }
        } catch (InterruptedException ignored) {
            // Closing interrupts, and has left no watch to go on for.
        }
    }

    private final class Watch implements Subscription {
        private final String key;
        private final Runnable onChange;

        Watch(String key, Runnable onChange) {
            this.key = key;
            this.onChange = onChange;
        }

        @Override
        public void close() {
            synchronized (Watchers.this) {
                Set<Watch> ofKey = watches.get(key);
                if (ofKey == null || !ofKey.remove(this) || !ofKey.isEmpty()) {
                    return;
                }
                watches.remove(key);
            }
            feed.keysChanged();
        }
    }
}
