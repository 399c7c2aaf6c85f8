package io.counters.simulation;

import static io.counters.simulation.CallRules.require;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.DistributedCountDownLatch;
import io.counters.OutcomeUnknownException;
import io.counters.history.Operation;
import io.counters.history.Violation;
import io.counters.spi.Cell;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** A job's final step: the calls that offer to run it, its runs, and what holds between them. */
final class FinalStep {
    private enum Result {
        COMPLETED_HERE,
        NOT_DUE,
        THREW,
        TIMED_OUT,
        INTERRUPTED
    }

    private record Offer(Node.Answer<Result> answer, List<StepRun> runs) {
        boolean gave(Result result) {
            return answer.value().equals(Optional.of(result));
        }
    }

    private static final class StepRun {
        final Node node;
        final long began;
        /** The time that its client had been awake when a later run began. */
        OptionalLong overtaken = OptionalLong.empty();

        boolean interrupted;
        boolean threw;
        long ended = Operation.NEVER;

        StepRun(Node node, long began) {
            this.node = node;
            this.began = began;
        }

        boolean believesItHolds() {
            return ended == Operation.NEVER && !interrupted && !node.hasCrashed();
        }
    }

    private static final class StepFailure extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final World world;
    private final Dice dice;
    private final JobPlan plan;
    private final Consumer<Node> riskMishap;
    private final List<Offer> offers = new ArrayList<>();
    private final List<StepRun> runs = new ArrayList<>();

    FinalStep(World world, JobPlan plan, Consumer<Node> riskMishap) {
        this.world = world;
        this.plan = plan;
        this.riskMishap = riskMishap;
        dice = world.dice;
    }

    /** Calls {@code runOnceIfOpen}, and returns the call if its worker may not acknowledge. */
    Optional<TracedCall> offer(Node node) {
        List<StepRun> own = new ArrayList<>();
        var offer = new Offer(node.ask(TracedCall.RUN_ONCE, () -> runOnceIfOpen(node, own)), own);
        offers.add(offer);
        return Optional.of(offer.answer().call())
                .filter(call -> !offer.gave(Result.COMPLETED_HERE) && !offer.gave(Result.NOT_DUE));
    }

    private Result runOnceIfOpen(Node node, List<StepRun> own) {
        DistributedCountDownLatch latch = node.counters.getCountDownLatch(JobPlan.NAME);
        Runnable step = () -> run(node, own);
        try {
            boolean ran = dice.oneIn(3)
                    ? latch.runOnceIfOpen(step, Duration.ofMillis(dice.between(0, 2 * plan.leaseMillis())))
                    : latch.runOnceIfOpen(step);
            return ran ? Result.COMPLETED_HERE : Result.NOT_DUE;
        } catch (StepFailure e) {
            return Result.THREW;
        } catch (TimeoutException e) {
            return Result.TIMED_OUT;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Result.INTERRUPTED;
        }
    }

    /** It may outlast the lease, and answers an interrupt by throwing, by returning early, or not at all. */
    private void run(Node node, List<StepRun> own) {
        if (node.hasCrashed()) {
            return;
        }
        runs.stream()
                .filter(earlier -> earlier.believesItHolds() && earlier.overtaken.isEmpty())
                .forEach(earlier -> earlier.overtaken = OptionalLong.of(earlier.node.freezer.awakeNanos()));
        var run = new StepRun(node, world.note(node + " begins the step"));
        runs.add(run);
        own.add(run);
        if (dice.strikes(Fault.CLIENT_CUT_OFF)) {
            node.link.cutOff(MILLISECONDS.toNanos(Run.LONGEST_OUTAGE_MILLIS));
        }
        boolean stubborn = dice.oneIn(3);
        int longestPart = dice.oneIn(2) ? plan.leaseMillis() : 10;
        for (int parts = 3; parts > 0 && (stubborn || !run.interrupted); parts--) {
            riskMishap.accept(node);
            boolean interrupted = !node.sleep(dice.upToMillis(longestPart));
            checkNotOvertaken(run);
            run.interrupted |= interrupted;
        }
        riskMishap.accept(node);
        checkNotOvertaken(run);
        run.threw = dice.oneIn(run.interrupted ? 2 : 8);
        run.ended = world.note(
                node + (run.threw ? " throws from" : " ends") + " the step" + (run.interrupted ? ", interrupted" : ""));
        if (run.threw) {
            throw new StepFailure();
        }
    }

    /** A runner is interrupted before another begins, or else the moment that it wakes from a freeze. */
    private void checkNotOvertaken(StepRun run) {
        if (run.believesItHolds() && run.overtaken.isPresent()) {
            world.reached(RarePath.FROZEN_RUNNER_OVERTAKEN);
            if (run.node.freezer.awakeNanos() > run.overtaken.getAsLong()) {
                world.timeline.fail(new Violation(
                        "Two runners overlap, and the one that began at " + run.began + " was not interrupted"));
            }
        }
    }

    LongStream beginnings() {
        return runs.stream().mapToLong(run -> run.began);
    }

    /** Returns the calls that let their workers acknowledge. */
    List<TracedCall> returns() {
        return offers.stream()
                .filter(offer -> offer.gave(Result.COMPLETED_HERE) || offer.gave(Result.NOT_DUE))
                .map(offer -> offer.answer().call())
                .toList();
    }

    /** Returns the tick at which the store recorded the step as complete, if it did. */
    long completedAt() {
        return writes().stream()
                .filter(write -> field(write.after(), 0).equals("completed"))
                .mapToLong(Write::tick)
                .findFirst()
                .orElse(Operation.NEVER);
    }

    void check() {
        checkTakeOvers();
        offers.forEach(this::check);
        long completed = completedAt();
        if (beginnings().anyMatch(began -> began > completed)) {
            throw new Violation("A step began after it had completed, at " + completed);
        }
        if (completed != Operation.NEVER && runs.stream().noneMatch(run -> run.ended < completed && !run.threw)) {
            throw new Violation("A step counts as complete, and no run had come to its end");
        }
        if (offers.stream().filter(offer -> offer.gave(Result.COMPLETED_HERE)).count() > 1) {
            throw new Violation("Two runners were told that they completed the step");
        }
        if (plan.calm()
                && runs.stream().filter(run -> run.interrupted || !run.threw).count() > 1) {
            throw new Violation("A step ran twice, though nothing went wrong");
        }
    }

    private void check(Offer offer) {
        TracedCall call = offer.answer().call();
        if (call.returned == null) {
            return;
        }
        boolean disturbed = call.interrupted != null;
        require(disturbed || !call.flagSet, "The interrupt of a lost lease outlived its step", call);
        require(
                offer.gave(Result.THREW) == offer.runs().stream().anyMatch(run -> run.threw),
                "A step's exception did not reach its caller",
                call);
        if (offer.gave(Result.COMPLETED_HERE)) {
            require(
                    !offer.runs().isEmpty()
                            && (disturbed || !offer.runs().get(offer.runs().size() - 1).interrupted),
                    "A run that lost its lease counts as complete",
                    call);
        }
        world.reachedIf(
                !disturbed && offer.runs().stream().anyMatch(run -> run.interrupted), RarePath.RUNNER_INTERRUPTED);
        world.reachedIf(offer.runs().size() > 1, RarePath.ONE_CALL_RUNS_STEP_AGAIN);
        world.reachedIf(offer.gave(Result.TIMED_OUT), RarePath.WAIT_FOR_STEP_TIMES_OUT);
        world.reachedIf(call.failure instanceof OutcomeUnknownException, RarePath.STEP_END_UNCONFIRMED);
    }

    private void checkTakeOvers() {
        long last = 0;
        for (Write write : writes()) {
            if (field(write.before(), 0).equals("running")
                    && !field(write.before(), 1).equals(field(write.after(), 1))) {
                world.reached(RarePath.STEP_TAKEN_OVER);
                if (write.nanos() - last < MILLISECONDS.toNanos(plan.leaseMillis())) {
                    throw new Violation("A step was taken over within its lease: " + write);
                }
            }
            last = write.nanos();
        }
    }

    private List<Write> writes() {
        return world.writes.stream()
                .filter(write -> write.before().isPresent() && !write.removes() && write.changes("step"))
                .toList();
    }

    /** The attribute begins with the state and the runner. */
    private static String field(Optional<Cell> head, int index) {
        return (head.orElseThrow().attribute("step") + " ").split(" ", -1)[index];
    }
}
