package io.counters.simulation;

import static io.counters.simulation.CallRules.require;
import static java.util.stream.Collectors.toCollection;

import io.counters.DistributedCountDownLatch;
import io.counters.LatchAbortedException;
import io.counters.LatchNotFoundException;
import io.counters.LatchProgress;
import io.counters.history.Operation;
import io.counters.history.Violation;
import io.counters.simulation.JobPlan.Kind;
import io.counters.simulation.Node.Answer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** Checks what a job's latch told its workers against what they reported: the opening, the split and the ending. */
final class JobRules {
    /**
     * @param first whether the call said that it counted the task
     * @param ofSeveral whether the call had other tasks too, and so may have counted this one whatever it threw
     */
    private record Report(String task, boolean fails, TracedCall call, boolean first, boolean ofSeveral) {
        boolean mayStand() {
            return first || (!call.ok() && (call.mayApply() || ofSeveral));
        }
    }

    private record Result(List<String> finished, List<String> failed, LatchProgress split, boolean aborted) {}

    private final World world;
    private final JobPlan plan;
    private final FinalStep step;
    private final List<Report> reports = new ArrayList<>();
    private final List<Answer<LatchProgress>> sightings = new ArrayList<>();
    private final List<TracedCall> releases = new ArrayList<>();
    private final List<TracedCall> aborts = new ArrayList<>();
    private final Map<String, Long> firstAcknowledged = new HashMap<>();
    private final List<Result> results = new ArrayList<>();

    JobRules(World world, JobPlan plan, FinalStep step) {
        this.world = world;
        this.plan = plan;
        this.step = step;
    }

    void reported(List<String> tasks, boolean fails, Answer<Set<String>> answer) {
        Set<String> counted = answer.value().orElse(Set.of());
        tasks.stream()
                .distinct()
                .forEach(task ->
                        reports.add(new Report(task, fails, answer.call(), counted.contains(task), tasks.size() > 1)));
    }

    int reportsMade() {
        return reports.size();
    }

    void saw(Answer<LatchProgress> progress) {
        progress.value().ifPresent(split -> sightings.add(progress));
    }

    void waited(Answer<Boolean> wait) {
        if (wait.value().orElse(false)) {
            releases.add(wait.call());
        }
    }

    void aborted(TracedCall abort) {
        aborts.add(abort);
    }

    void acknowledged(String task, long tick) {
        firstAcknowledged.putIfAbsent(task, tick);
    }

    /** Reads how the job ended, once the faults are over. */
    void readResult(Node node) {
        if (results.isEmpty() || world.lags()) {
            DistributedCountDownLatch latch = node.counters.getCountDownLatch(JobPlan.NAME);
            Answer<Result> result = node.ask(
                    "result",
                    () -> new Result(
                            latch.finishedTasks().toList(),
                            latch.failedTasks().toList(),
                            latch.progress(),
                            node.counters
                                    .admin()
                                    .describeLatch(JobPlan.NAME)
                                    .abortReason()
                                    .isPresent()));
            Workload.mustSucceed(result.call());
            results.add(result.value().orElseThrow());
        }
    }

    void check() {
        checkOpening();
        plan.tasks().forEach(this::checkCountedOnce);
        for (Result result : results) {
            checkSplit(result);
            checkLimit(result);
            checkAborts(result);
            sightings.forEach(seen -> checkProgress(seen.value().orElseThrow(), seen.call(), result));
            if (plan.hasStep() && !result.aborted()) {
                checkStepCompleted();
            }
        }
        for (TracedCall call : world.calls) {
            require(
                    !(call.failure instanceof LatchNotFoundException) || call.node.site.equals(World.WEST),
                    "A job lost its latch",
                    call);
        }
    }

    private void checkOpening() {
        LongStream zeros = sightings.stream()
                .filter(seen -> seen.value().orElseThrow().pending() == 0)
                .mapToLong(seen -> seen.call().endTick());
        LongStream.concat(zeros, openings()).forEach(tick -> {
            if (!mayBeReportedBy(tick).containsAll(plan.tasks())) {
                throw new Violation("A latch opened early, at " + tick + ", with only " + mayBeReportedBy(tick));
            }
        });
    }

    private LongStream openings() {
        return LongStream.concat(step.beginnings(), releases.stream().mapToLong(TracedCall::endTick));
    }

    private void checkCountedOnce(String task) {
        List<Report> own =
                reports.stream().filter(report -> report.task().equals(task)).toList();
        List<String> sites = own.stream()
                .filter(Report::first)
                .map(report -> report.call().node.site)
                .toList();
        if (Set.copyOf(sites).size() < sites.size()) {
            throw new Violation("A task was counted twice: " + task);
        }
        long ways = own.stream()
                .filter(report -> report.call().ok())
                .map(Report::fails)
                .distinct()
                .count();
        world.reachedIf(ways == 2, RarePath.TASK_REPORTED_BOTH_WAYS);
    }

    private void checkSplit(Result result) {
        for (String task : plan.tasks()) {
            boolean finished = result.finished().contains(task);
            boolean failed = result.failed().contains(task);
            Predicate<Report> own = report -> report.task().equals(task);
            boolean stands = finished
                    ? any(own.and(report -> report.mayStand() && report.fails() == failed))
                    : !failed
                            && result.aborted()
                            && !any(own.and(report -> report.call().ok()));
            // Where sites' reports cross, a failure wins.
            boolean overruled = any(own.and(report -> report.first() && report.fails() != failed))
                    && !(failed && plan.kind() == Kind.XDC);
            if (!stands || overruled) {
                throw new Violation(
                        "The split is not exact: the first report of " + task + " does not stand in " + result);
            }
        }
        LatchProgress split = result.split();
        boolean countsMatch = split.failed() == result.failed().size()
                && split.succeeded()
                        == result.finished().size() - result.failed().size()
                && (split.total() == plan.tasks().size() || (plan.kind() == Kind.UP_DOWN && result.aborted()));
        boolean lastMatches = split.lastFailure()
                .map(last ->
                        result.failed().contains(last.task()) && last.reason().equals(JobPlan.reasonOf(last.task())))
                .orElse(result.failed().isEmpty());
        if (!countsMatch || !lastMatches) {
            throw new Violation("The split is not exact: " + result);
        }
    }

    private void checkLimit(Result result) {
        long past = result.failed().size() - plan.options().maxFailures().orElse(Long.MAX_VALUE);
        boolean givenUp = aborts.stream().anyMatch(TracedCall::mayApply);
        if ((result.aborted() && !givenUp) ? past != 1 : past > 0) {
            throw new Violation("The limit on failures did not hold: " + result);
        }
        world.reachedIf(
                result.aborted() && result.finished().containsAll(plan.tasks()), RarePath.LAST_TASK_PASSES_LIMIT);
    }

    private void checkAborts(Result result) {
        if (result.aborted() && openings().findAny().isPresent()) {
            throw new Violation("A latch both opened and was aborted: " + result);
        }
        for (TracedCall call : world.calls) {
            boolean refused = call.failure instanceof LatchAbortedException;
            require(result.aborted() || !refused, "A latch that is not aborted said that it was", call);
            if (refused || (call.ok() && aborts.contains(call))) {
                require(
                        world.writes.stream().noneMatch(write -> write.tick() > call.endTick() && isCount(write)),
                        "A task was counted after an abort",
                        call);
            }
        }
    }

    private static boolean isCount(Write write) {
        return write.cell().key().endsWith("/" + JobPlan.NAME)
                && write.before()
                        .filter(cell -> cell.value() != write.cell().value())
                        .isPresent();
    }

    /** Across sites only the opening is checked, since a success that is seen may yet turn out to have failed. */
    private void checkProgress(LatchProgress seen, TracedCall call, Result result) {
        if (plan.kind() == Kind.XDC) {
            return;
        }
        Set<String> most = seen.pending() == 0 ? Set.copyOf(result.finished()) : mayBeReportedBy(call.endTick());
        Set<String> least = seen.pending() == 0 ? most : reportedBefore(call.began.tick());
        Predicate<String> failed = result.failed()::contains;
        // An up-down latch's successes are its finished tasks less a later reading of its failures.
        long leastSucceeded = plan.kind() == Kind.UP_DOWN && seen.pending() > 0 ? 0 : count(least, failed.negate());
        require(
                count(least, failed) <= seen.failed()
                        && seen.failed() <= count(most, failed)
                        && leastSucceeded <= seen.succeeded()
                        && seen.succeeded() <= count(most, failed.negate()),
                "The split is not exact: " + seen,
                call);
    }

    /** A worker could die after either event, and then nothing would bring the step about. */
    private void checkStepCompleted() {
        long completed = step.completedAt();
        long allAcknowledged = plan.tasks().stream()
                .mapToLong(task -> firstAcknowledged.getOrDefault(task, Operation.NEVER))
                .max()
                .orElseThrow();
        if (completed >= allAcknowledged) {
            throw new Violation(
                    "Every task was acknowledged by " + allAcknowledged + ", and the step had not completed");
        }
        for (TracedCall call : step.returns()) {
            require(
                    completed < call.endTick()
                            || !reportedBefore(call.began.tick()).containsAll(plan.tasks()),
                    "A call on an open latch returned, and the step had not completed",
                    call);
        }
    }

    private Set<String> mayBeReportedBy(long tick) {
        return tasks(report -> report.mayStand() && report.call().began.tick() < tick);
    }

    private Set<String> reportedBefore(long tick) {
        return tasks(report -> report.call().ok() && report.call().endTick() < tick);
    }

    private Set<String> tasks(Predicate<Report> wanted) {
        return reports.stream().filter(wanted).map(Report::task).collect(toCollection(TreeSet::new));
    }

    private boolean any(Predicate<Report> wanted) {
        return reports.stream().anyMatch(wanted);
    }

    private static long count(Set<String> tasks, Predicate<String> wanted) {
        return tasks.stream().filter(wanted).count();
    }
}
