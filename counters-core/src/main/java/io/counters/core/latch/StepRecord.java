package io.counters.core.latch;

import io.counters.StepState;
import io.counters.core.write.Draft;
import io.counters.spi.Cell;
import io.counters.spi.StoredFormat;
import java.time.Instant;
import java.util.Locale;

/**
 * A latch's final step, as one attribute of its head. Each change is a compare-and-set, and no text ever comes back, so
 * one that is seen twice has stood in between. Each change can also be repeated, or arrive late.
 *
 * @param runner the token of the latest run
 * @param renewals how often that run has renewed its lease
 * @param openedAt the time of the latch's last report before the first run
 */
record StepRecord(StepState state, String runner, long runs, long renewals, Instant openedAt) {
    private static final String ATTRIBUTE = "step";
    private static final StepRecord NOT_STARTED = new StepRecord(StepState.NOT_STARTED, "", 0, 0, Instant.EPOCH);

    static StepRecord of(Cell head) {
        return parse(head.attribute(ATTRIBUTE));
    }

    private static StepRecord of(Draft draft) {
        return parse(draft.attribute(ATTRIBUTE));
    }

    private static StepRecord parse(String text) {
        String[] fields = text.split(" ", -1);
        return text.isEmpty()
                ? NOT_STARTED
                : StoredFormat.decode(() -> new StepRecord(
                        StepState.valueOf(fields[0].toUpperCase(Locale.ROOT)),
                        fields[1],
                        Long.parseLong(fields[2]),
                        Long.parseLong(fields[3]),
                        Instant.ofEpochMilli(Long.parseLong(fields[4]))));
    }

    private void writeTo(Draft draft) {
        draft.setAttribute(
                ATTRIBUTE,
                state.name().toLowerCase(Locale.ROOT) + " " + runner + " " + runs + " " + renewals + " "
                        + openedAt.toEpochMilli());
    }

    boolean isHeldBy(String token) {
        return state == StepState.RUNNING && runner.equals(token);
    }

    /** Gives the step to the runner if it is still as in this record, and returns whether the runner now holds it. */
    boolean claim(Draft draft, String token, Instant lastReport) {
        if (renew(draft, token)) {
            return true;
        }
        boolean unchanged = equals(of(draft));
        if (unchanged) {
            new StepRecord(StepState.RUNNING, token, runs + 1, 0, runs == 0 ? lastReport : openedAt).writeTo(draft);
        }
        return unchanged;
    }

    /** Returns whether the runner still holds the step. */
    static boolean renew(Draft draft, String token) {
        StepRecord step = of(draft);
        if (step.isHeldBy(token)) {
            new StepRecord(step.state, token, step.runs, step.renewals + 1, step.openedAt).writeTo(draft);
        }
        return step.isHeldBy(token);
    }

    /** Ends the run as completed or failed, and returns false if another runner has taken the step since. */
    static boolean end(Draft draft, String token, StepState ending) {
        StepRecord step = of(draft);
        if (step.isHeldBy(token)) {
            new StepRecord(ending, token, step.runs, step.renewals, step.openedAt).writeTo(draft);
        }
        return step.runner.equals(token);
    }
}
