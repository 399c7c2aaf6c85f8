package io.counters.core.call;

import io.counters.ConnectionState;
import io.counters.CountersException;
import io.counters.Subscription;
import io.counters.core.thread.Callbacks;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What requests have shown of the store, and the listeners to that and to background errors. Thread-safe. */
public final class StoreHealth {
    private static final Logger LOG = LoggerFactory.getLogger(StoreHealth.class);

    /** One lost reply is no outage. */
    private static final int FAILURES_TO_DISCONNECT = 2;

    /** Errors for a listener that is this far behind are only logged. */
    private static final int MAX_WAITING_ERRORS = 1_000;

    /** A store that answers reads but fails writes changes the state many times a second. */
    private static final long WARNING_INTERVAL = TimeUnit.SECONDS.toNanos(30);

    private final Context context;
    private final Callbacks callbacks;
    private final boolean failFast;
    private final List<Consumer<ConnectionState>> stateListeners = new CopyOnWriteArrayList<>();
    private final List<Consumer<CountersException>> errorListeners = new CopyOnWriteArrayList<>();
    private final AtomicInteger waitingErrors = new AtomicInteger();
    private CompletableFuture<?> lastNotice = CompletableFuture.completedFuture(null);
    private int failures;
    private long quietUntil;
    private boolean warned;
    private volatile ConnectionState state = ConnectionState.CONNECTING;
    private volatile @Nullable Throwable lastFailure;
    private volatile boolean probeFailed;
    private final AtomicLong failuresEver = new AtomicLong();

    public StoreHealth(Context context, Callbacks callbacks, boolean failFast) {
        this.failFast = failFast;
        this.context = context;
        this.callbacks = callbacks;
        this.quietUntil = context.nanoTime();
        for (ConnectionState each : ConnectionState.values()) {
            context.meters()
                    .gauge(
                            "counters.connection.state",
                            "1 for the state that the client is in",
                            Tags.of("state", each.name().toLowerCase(Locale.ROOT)),
                            () -> state == each ? 1 : 0);
        }
    }

    public ConnectionState state() {
        return state;
    }

    /** Returns why the latest request failed, or null if it was answered. */
    public @Nullable Throwable lastFailure() {
        return lastFailure;
    }

    /** Returns a number that rises with each request that fails. */
    public long failuresEver() {
        return failuresEver.get();
    }

    public void answered() {
        if (lastFailure != null || state != ConnectionState.CONNECTED) {
            synchronized (this) {
                failures = 0;
                probeFailed = false;
                lastFailure = null;
                moveTo(ConnectionState.CONNECTED);
            }
        }
    }

    /** Notes a failure that does not show the store to be down. */
    public synchronized void suspected(Throwable failure) {
        lastFailure = failure;
        failuresEver.incrementAndGet();
    }

    public synchronized void failed(Throwable failure) {
        suspected(failure);
        if (++failures >= FAILURES_TO_DISCONNECT) {
            moveTo(ConnectionState.DISCONNECTED);
        }
    }

    public synchronized void probeFailed() {
        probeFailed = lastFailure != null;
    }

    /** Returns whether new calls are to be turned away. Failures alone may all be one unreachable cell's. */
    boolean turnsCallsAway() {
        return failFast && probeFailed && state == ConnectionState.DISCONNECTED;
    }

    /** Returns whether it takes only a failed probe to turn calls away. */
    public boolean awaitsProbe() {
        return failFast && !probeFailed && state == ConnectionState.DISCONNECTED;
    }

    public synchronized void close() {
        moveTo(ConnectionState.CLOSED);
    }

    private void moveTo(ConnectionState next) {
        if (state == next || state == ConnectionState.CLOSED) {
            return;
        }
        log(next);
        state = next;
        if (hasStateListeners()) {
            lastNotice = lastNotice.thenRunAsync(() -> tell(stateListeners, next), callbacks::run);
        }
    }

    private void log(ConnectionState next) {
        if (next == ConnectionState.DISCONNECTED && context.nanoTime() - quietUntil >= 0) {
            LOG.warn("{} does not answer, and is being retried: {}", context.location(), String.valueOf(lastFailure));
            quietUntil = context.nanoTime() + WARNING_INTERVAL;
            warned = true;
        } else if (next == ConnectionState.CONNECTED && warned) {
            LOG.info("{} answers again", context.location());
            warned = false;
        }
    }

    public boolean hasStateListeners() {
        return !stateListeners.isEmpty();
    }

    public Subscription onState(Consumer<ConnectionState> listener) {
        return subscribe(stateListeners, listener);
    }

    public Subscription onError(Consumer<CountersException> listener) {
        return subscribe(errorListeners, listener);
    }

    /** Reports the failure of a call that nobody waits for. */
    public void backgroundError(Call call, Throwable cause) {
        if (state == ConnectionState.CLOSED) {
            return;
        }
        RuntimeException failure = call.explain(cause);
        CountersException error =
                failure instanceof CountersException known ? known : call.failed(failure.toString(), failure);
        LOG.debug("Background work failed", error);
        if (!errorListeners.isEmpty() && waitingErrors.get() < MAX_WAITING_ERRORS) {
            waitingErrors.incrementAndGet();
            callbacks.run(() -> {
                tell(errorListeners, error);
                waitingErrors.decrementAndGet();
            });
        }
    }

    private static <T> Subscription subscribe(List<Consumer<T>> listeners, Consumer<T> listener) {
        listeners.add(Objects.requireNonNull(listener, "listener"));
        return () -> listeners.remove(listener);
    }

    private static <T> void tell(List<Consumer<T>> listeners, T news) {
        for (Consumer<T> listener : listeners) {
            try {
                listener.accept(news);
            } catch (RuntimeException | Error e) {
                LOG.warn("A listener threw", e);
            }
        }
    }
}
