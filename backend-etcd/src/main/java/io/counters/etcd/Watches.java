package io.counters.etcd;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.Subscription;
import io.counters.spi.Deadline;
import io.counters.support.DaemonThreads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps watches open. One that ends, for whatever reason, starts again from the present and signals, so no old revision
 * is ever needed. One thread owns all the state; the transport's callbacks only hand work to that thread.
 */
final class Watches implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watches.class);
    private static final long RESTART_MILLIS = 200;
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);

    private final EtcdConnection connection;
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, new DaemonThreads("counters-etcd-watch"), new ThreadPoolExecutor.DiscardPolicy());
    private final Set<Entry> running = new HashSet<>();
    private final Set<Entry> waiting = new HashSet<>();
    private final AtomicBoolean used = new AtomicBoolean();
    private boolean startScheduled;

    Watches(EtcdConnection connection) {
        this.connection = connection;
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    Subscription watch(Range range, Runnable onChange) {
        used.set(true);
        Entry entry = new Entry(range, onChange);
        thread.execute(() -> enqueue(entry, 0));
        return () -> {
            entry.cancelled = true;
            thread.execute(entry::stop);
        };
    }

    private void enqueue(Entry entry, long delayMillis) {
        waiting.add(entry);
        scheduleStart(delayMillis);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own failures.
    private void scheduleStart(long delayMillis) {
        if (!startScheduled) {
            startScheduled = true;
            thread.schedule(this::startWaiting, delayMillis, MILLISECONDS);
        }
    }

    private void startWaiting() {
        startScheduled = false;
        if (waiting.isEmpty()) {
            return;
        }
        try {
            // The read moves on from a dead member and renews an expired token, once for all the watches.
            Transport transport = connection.answering(Deadline.after(PROBE_TIMEOUT));
            new ArrayList<>(waiting).forEach(entry -> entry.start(transport));
        } catch (RuntimeException e) {
            LOG.debug("Cannot watch etcd yet", e);
            scheduleStart(RESTART_MILLIS);
        }
    }

    @Override
    public void close() {
        if (used.get()) {
            thread.execute(() -> List.copyOf(running).forEach(Entry::stop));
        }
        thread.shutdown();
    }

    private final class Entry {
        private final Range range;
        private final Runnable onChange;
        private volatile boolean cancelled;
        private @Nullable Subscription stream;
        private long starts;

        Entry(Range range, Runnable onChange) {
            this.range = range;
            this.onChange = onChange;
        }

        void start(Transport transport) {
            long start = ++starts;
            stream = transport.watch(range, this::signal, () -> thread.execute(() -> restart(start)));
            waiting.remove(this);
            running.add(this);
        }

        private void signal() {
            if (!cancelled) {
                onChange.run();
            }
        }

        private void restart(long ended) {
            if (stream != null && starts == ended) {
                stop();
                enqueue(this, RESTART_MILLIS);
            }
        }

        void stop() {
            waiting.remove(this);
            running.remove(this);
            Subscription stopped = stream;
            stream = null;
            if (stopped != null) {
                stopped.close();
            }
        }
    }
}
