package io.counters.etcd;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.Subscription;
import io.counters.spi.Deadline;
import io.etcd.jetcd.Watch;
import io.etcd.jetcd.options.WatchOption;
import io.etcd.jetcd.watch.WatchResponse;
import io.grpc.Context;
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
 * is ever needed. One thread owns all the state; jetcd's callbacks, which hold its lock, only hand work to that thread.
 */
final class Watches implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watches.class);
    private static final long RESTART_MILLIS = 200;
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);

    private final Connection connection;
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, new Daemons("counters-etcd-watch"), new ThreadPoolExecutor.DiscardPolicy());
    private final Set<Entry> running = new HashSet<>();
    private final Set<Entry> waiting = new HashSet<>();
    private final AtomicBoolean used = new AtomicBoolean();
    private boolean startScheduled;

    Watches(Connection connection) {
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
            Watch service = connection.answeringWatch(Deadline.after(PROBE_TIMEOUT));
            new ArrayList<>(waiting).forEach(entry -> entry.start(service));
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

    /** One stream to etcd. Cancelling its context ends the call, which jetcd leaves half open after an error. */
    private record Call(Watch.Watcher watcher, Context.CancellableContext context) {}

    private final class Entry {
        private final Range range;
        private final Runnable onChange;
        private volatile boolean cancelled;
        private @Nullable Call call;

        Entry(Range range, Runnable onChange) {
            this.range = range;
            this.onChange = onChange;
        }

        void start(Watch service) {
            WatchOption option = WatchOption.builder()
                    .withRange(range.end())
                    .withCreateNotify(true)
                    // Otherwise a member that is cut off from the others keeps the watch open and silent.
                    .withRequireLeader(true)
                    .build();
            Context.CancellableContext context = Context.ROOT.withCancellation();
            Runnable ended = () -> thread.execute(() -> restart(context));
            Watch.Listener listener = Watch.listener(this::signal, error -> ended.run(), ended);
            context.run(() -> call = new Call(service.watch(range.start(), option, listener), context));
            waiting.remove(this);
            running.add(this);
        }

        private void signal(WatchResponse unused) {
            if (!cancelled) {
                onChange.run();
            }
        }

        private void restart(Context ended) {
            if (call != null && call.context().equals(ended)) {
                stop();
                enqueue(this, RESTART_MILLIS);
            }
        }

        void stop() {
            waiting.remove(this);
            running.remove(this);
            Call stopped = call;
            call = null;
            if (stopped != null) {
                stopped.watcher().close();
                stopped.context().close();
            }
        }
    }
}
