package io.counters.core.cleanup;

import io.counters.StoreRejectedException;
import io.counters.core.call.Call;
import io.counters.core.meter.Meters;
import io.counters.core.text.Subject;
import io.counters.core.write.Engine;
import io.counters.spi.DamagedRecord;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What background clean-up tells the application: its meters and its errors. Thread-safe. */
final class Reports {
    private static final Logger LOG = LoggerFactory.getLogger(Reports.class);

    /** A store that is down or full fails every step, and every record. */
    private static final long BETWEEN_FAILURES = Duration.ofMinutes(10).toNanos();

    private final Engine client;
    private final Subject namespace;
    private final Counter removed;
    private final Counter damaged;
    private volatile Progress recorded = Progress.NONE;
    private long quietUntil;
    private boolean closed;

    Reports(Engine client, Subject namespace, Duration interval) {
        this.client = client;
        this.namespace = namespace;
        this.quietUntil = client.context().nanoTime();
        Meters meters = client.context().meters();
        this.removed = meters.counter("counters.cleanup.removed", "Records that this client's clean-up removed");
        this.damaged = meters.counter("counters.cleanup.damaged", "Damaged records that its clean-up passed over");
        meters.secondsGauge(
                "counters.cleanup.last.pass",
                "When any client's clean-up last completed a pass, since 1970",
                () -> seconds(recorded.lastPass()));
        meters.secondsGauge(
                "counters.cleanup.last.step",
                "When any client's clean-up last made progress, since 1970",
                () -> seconds(recorded.lastStep()));
        meters.secondsGauge(
                "counters.cleanup.interval", "This client's clean-up interval", () -> interval.toMillis() / 1_000.0);
    }

    private static double seconds(Optional<Instant> time) {
        return time.map(at -> at.toEpochMilli() / 1_000.0).orElse(Double.NaN);
    }

    void recorded(Progress progress) {
        recorded = progress;
    }

    void removed(long records) {
        removed.increment((double) records);
    }

    void damaged(DamagedRecord record) {
        damaged.increment();
        client.listings().passOver(record);
    }

    /** Reports a failure that clean-up will try again, unless it has reported one lately. */
    void failed(RuntimeException failure) {
        failed("", failure);
    }

    void failed(String where, RuntimeException failure) {
        if (!mayReport()) {
            LOG.debug("Clean-up failed again", failure);
            return;
        }
        Call call = client.calls().background(namespace);
        String what = "clean-up failed" + where + ", and will try again (" + failure.getMessage() + ")";
        LOG.warn("{}", call.describe(what));
        client.health()
                .backgroundError(
                        call,
                        failure instanceof StoreRejectedException
                                ? new StoreRejectedException(what, failure)
                                : call.failed(what, failure));
    }

    private synchronized boolean mayReport() {
        long now = client.context().nanoTime();
        if (closed || now - quietUntil < 0) {
            return false;
        }
        quietUntil = now + BETWEEN_FAILURES;
        return true;
    }

    /** Closing the client breaks off whatever is under way, which is no failure. */
    synchronized void close() {
        closed = true;
    }
}
