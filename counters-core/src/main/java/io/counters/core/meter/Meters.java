package io.counters.core.meter;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.core.text.Subject;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client's meters. Their names and tags are part of the public contract. Thread-safe. */
public final class Meters {
    private record CallKind(String primitive, String operation, String outcome) {}

    private record RequestKind(String operation, String outcome) {}

    private final MeterRegistry registry;
    private final Tags common;
    private final boolean tagNames;
    private final Map<CallKind, Timer> calls = new ConcurrentHashMap<>();
    private final Map<RequestKind, Timer> requests = new ConcurrentHashMap<>();
    private final List<Meter> gauges = new CopyOnWriteArrayList<>();
    private final DistributionSummary batchSize;

    public Meters(MeterRegistry registry, String store, String namespace, boolean tagNames) {
        this.registry = registry;
        this.common = Tags.of("store", store, "namespace", namespace);
        this.tagNames = tagNames;
        this.batchSize = DistributionSummary.builder("counters.batch.size")
                .description("Calls that shared one applied write")
                .tags(common)
                .register(registry);
    }

    public void call(Subject subject, String operation, @Nullable Throwable failure, long nanos) {
        CallKind kind = new CallKind(subject.primitive(), operation, outcome(failure));
        Timer timer = tagNames
                ? callTimer(kind, common.and("name", subject.name()))
                : calls.computeIfAbsent(kind, key -> callTimer(key, common));
        timer.record(nanos, TimeUnit.NANOSECONDS);
    }

    private Timer callTimer(CallKind kind, Tags tags) {
        return timer(
                "counters.calls",
                "Calls of the API, retries included",
                tags.and("primitive", kind.primitive(), "operation", kind.operation(), "outcome", kind.outcome()));
    }

    public void request(String operation, @Nullable Throwable failure, long nanos) {
        requests.computeIfAbsent(
                        new RequestKind(operation, outcome(failure)),
                        kind -> timer(
                                "counters.store.requests",
                                "Requests to the store",
                                common.and("operation", kind.operation(), "outcome", kind.outcome())))
                .record(nanos, TimeUnit.NANOSECONDS);
    }

    public void waited(@Nullable Throwable failure, long nanos) {
        timer("counters.latch.wait", "Waits on latches", common.and("outcome", outcome(failure)))
                .record(nanos, TimeUnit.NANOSECONDS);
    }

    public void taskFailed() {
        count("counters.latch.failures", "Tasks that this client reported as failed", common);
    }

    /** Times a run of a latch's final step, as {@code completed}, {@code threw}, {@code lost} or {@code unknown}. */
    public void step(String outcome, long nanos) {
        timer("counters.latch.step", "Runs of latches' final steps", common.and("outcome", outcome))
                .record(nanos, TimeUnit.NANOSECONDS);
    }

    public void stepTakenOver() {
        count("counters.latch.step.takeovers", "Final steps taken over from a silent runner", common);
    }

    public void batch(int calls) {
        batchSize.record(calls);
    }

    public void conflict() {
        count("counters.store.conflicts", "Writes that lost a race", common);
    }

    public void retry() {
        count("counters.store.retries", "Requests tried again after a failure", common);
    }

    /** Counts a write whose reply was lost, as {@code applied}, {@code voided} or {@code unknown}. */
    public void settlement(String outcome) {
        count("counters.settlements", "Writes whose reply was lost", common.and("outcome", outcome));
    }

    public void cacheRead(boolean hit) {
        count("counters.cache.gets", "Cached sums asked for", common.and("result", hit ? "hit" : "miss"));
    }

    public void shardsGrown() {
        count("counters.shards.growths", "Times that contention made this client ask for more shards", common);
    }

    public void gauge(String name, String description, Tags tags, Supplier<Number> value) {
        gauges.add(Gauge.builder(name, value)
                .description(description)
                .tags(common.and(tags))
                .register(registry));
    }

    public void secondsGauge(String name, String description, Supplier<Number> value) {
        gauges.add(Gauge.builder(name, value)
                .description(description)
                .baseUnit("seconds")
                .tags(common)
                .register(registry));
    }

    /** Returns a counter that shows from now on, at zero, so that its first rise is one. */
    public Counter counter(String name, String description) {
        return counter(name, description, common);
    }

    /** Returns meters that record nothing. */
    public static Meters none() {
        return new Meters(new CompositeMeterRegistry(), "", "", false);
    }

    /** Removes the gauges, which would otherwise keep the client alive and hide its successor's. */
    public void close() {
        gauges.forEach(registry::remove);
    }

    private Timer timer(String name, String description, Tags tags) {
        return Timer.builder(name).description(description).tags(tags).register(registry);
    }

    private Counter counter(String name, String description, Tags tags) {
        return Counter.builder(name).description(description).tags(tags).register(registry);
    }

    private void count(String name, String description, Tags tags) {
        counter(name, description, tags).increment();
    }

    private static String outcome(@Nullable Throwable failure) {
        if (failure == null) {
            return "success";
        } else if (failure instanceof StoreUnavailableException) {
            return "unavailable";
        } else if (failure instanceof OutcomeUnknownException) {
            return "unknown";
        } else if (failure instanceof StoreRejectedException) {
            return "rejected";
        } else if (failure instanceof CancellationException) {
            return "cancelled";
        }
        return failure instanceof CountersException ? "refused" : "error";
    }
}
