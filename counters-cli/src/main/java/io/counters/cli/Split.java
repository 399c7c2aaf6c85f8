package io.counters.cli;

import io.counters.CountersException;
import io.counters.LatchDescription;
import io.counters.StepState;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How a latch's tasks have gone, as the commands show it.
 *
 * @param succeeded null if the tasks of an up-down latch were not read
 * @param rate the tasks reported a second, from the latch's creation to its last report; null until there is one
 */
record Split(
        @Nullable Long succeeded, long failed, @Nullable BigDecimal rate, StepState step) {
    private static final MathContext THREE_DIGITS = new MathContext(3);

    static Split of(LatchDescription latch) {
        return of(latch, latch.succeeded());
    }

    static Split of(LatchDescription latch, OptionalLong succeeded) {
        if (succeeded.isEmpty()) {
            return new Split(null, latch.failed(), null, latch.stepState());
        }
        long reported = succeeded.getAsLong() + latch.failed();
        long millis = Duration.between(latch.createdAt(), latch.lastReportAt()).toMillis();
        // Not in the form 1.2E+3.
        BigDecimal rate = reported > 0 && millis > 0
                ? new BigDecimal(new BigDecimal(1000.0 * reported / millis, THREE_DIGITS).toPlainString())
                : null;
        return new Split(succeeded.getAsLong(), latch.failed(), rate, latch.stepState());
    }

    /** Describes the latch for a command whose result does not depend on it. */
    static Optional<LatchDescription> tryDescribe(Invocation call, String name) {
        try {
            return Optional.of(call.counters().admin().describeLatch(name));
        } catch (CountersException e) {
            return Optional.empty();
        }
    }

    String stepName() {
        return Words.of(step);
    }

    /** Returns the parts that are known, as in {@code 97 ok, 3 failed, 12.5/s, step running}. */
    String summary() {
        return (succeeded == null ? "" : succeeded + " ok, ")
                + failed + " failed"
                + (rate == null ? "" : ", " + rate.toPlainString() + "/s")
                + (step == StepState.NOT_STARTED ? "" : ", step " + stepName());
    }
}
