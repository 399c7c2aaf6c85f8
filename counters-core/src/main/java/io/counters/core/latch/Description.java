package io.counters.core.latch;

import io.counters.LatchDescription;
import io.counters.LatchLevel;
import io.counters.StepState;
import io.counters.TaskFailure;
import io.counters.core.store.Keys;
import io.counters.core.text.Text;
import io.counters.spi.Cell;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;

/** A latch at one time. */
record Description(
        String name,
        Definition definition,
        long count,
        Map<String, Long> countPerSite,
        Failures failures,
        StepRecord step,
        Instant createdAt,
        Instant lastProgressAt,
        Optional<String> abortReason)
        implements LatchDescription {
    /** The head is as it was just read. */
    Description(
            Cell head,
            Definition definition,
            long count,
            Map<String, Long> perSite,
            Failures failures,
            Instant lastWrite,
            Optional<String> abortReason) {
        this(
                Keys.address(head).name(),
                definition,
                count,
                Collections.unmodifiableMap(new TreeMap<>(perSite)),
                failures,
                StepRecord.of(head),
                head.createdAt(),
                lastWrite,
                abortReason);
    }

    @Override
    public LatchLevel level() {
        return definition.level();
    }

    @Override
    public boolean isUpDown() {
        return definition.upDown();
    }

    @Override
    public long initialCount() {
        return definition.count();
    }

    @Override
    public OptionalLong succeeded() {
        return isUpDown() ? OptionalLong.empty() : OptionalLong.of(reported() - failed());
    }

    @Override
    public long failed() {
        // Shards and sites cannot tell a report beyond the total from any other.
        return isUpDown() ? failures.count() : Math.min(failures.count(), reported());
    }

    private long reported() {
        return Math.max(0, initialCount() - count);
    }

    @Override
    public Optional<TaskFailure> lastFailure() {
        return failures.last();
    }

    @Override
    public OptionalLong maxFailures() {
        return definition.maxFailures();
    }

    @Override
    public int shards() {
        return definition.shards();
    }

    @Override
    public StepState stepState() {
        return step.state();
    }

    @Override
    public long stepRuns() {
        return step.runs();
    }

    @Override
    public Duration stepLease() {
        return definition.stepLease();
    }

    @Override
    public Instant lastReportAt() {
        return isUpDown() || step.runs() == 0 ? lastProgressAt : step.openedAt();
    }

    @Override
    public Optional<Instant> expiresAt() {
        return definition.lifetime().map(lastProgressAt::plus);
    }

    @Override
    public String toString() {
        return Text.quoted(name) + ", a " + definition + ": " + count + " left, " + failed() + " failed"
                + abortReason.map(reason -> ", aborted: " + Text.quoted(reason)).orElse("");
    }
}
