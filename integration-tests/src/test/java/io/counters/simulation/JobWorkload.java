package io.counters.simulation;

import static io.counters.simulation.JobPlan.NAME;

import io.counters.DistributedCountDownLatch;
import io.counters.LatchAbortedException;
import io.counters.history.Violation;
import io.counters.simulation.JobPlan.Kind;
import io.counters.simulation.MessageQueue.Message;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Workers take a job's tasks from a queue, report each as a success or a failure, offer to run the final step, and
 * acknowledge. They die or freeze between any two of these, within the step, and on either side of any request.
 */
final class JobWorkload implements Workload {
    private static final int MOST_DELIVERIES_TO_FINISH = 100;

    private final World world;
    private final Dice dice;
    private final JobPlan plan;
    private final MessageQueue queue;
    private final JobRules rules;
    private final FinalStep step;

    JobWorkload(World world, Kind kind) {
        this.world = world;
        dice = world.dice;
        plan = JobPlan.draw(dice, kind);
        queue = new MessageQueue(world);
        step = new FinalStep(world, plan, this::riskMishap);
        rules = new JobRules(world, plan, step);
        world.aroundRequests = node -> {
            if (dice.oneIn(10)) {
                riskMishap(node);
            }
        };
        if (kind == Kind.XDC) {
            world.replicate();
        }
        if (dice.oneIn(3)) {
            world.cleanUp = (site, builder) -> builder.cleanUpEvery(Duration.ofMillis(500));
        }
        if (plan.calm()) {
            dice.stopFaults();
        }
    }

    @Override
    public boolean spansSites() {
        return plan.kind() == Kind.XDC;
    }

    @Override
    public int turnMillis() {
        return 300;
    }

    /** The lease must hold whatever the clocks show, but the latch must not expire. */
    @Override
    public List<Integer> skewMillis() {
        return plan.options().expireAfterWrite().isPresent() ? List.of(20, 300) : Workload.super.skewMillis();
    }

    @Override
    public void prepare() {
        var creator = new Node(world, World.EAST, 0);
        plan.create(creator.counters).forEach(queue::send);
        creator.close();
    }

    private void riskMishap(Node node) {
        if (!node.isOpen() || node.freezer.isFrozen()) {
            return;
        }
        if (dice.strikes(Fault.WORKER_CRASHED)) {
            node.crash();
            world.startNode.accept(node.site);
        } else if (dice.strikes(Fault.WORKER_FROZEN)) {
            node.freeze(dice.upToMillis(3 * plan.leaseMillis()));
            node.freezer.hold();
        }
    }

    @Override
    public void step(Node node) {
        switch (dice.between(0, 15)) {
            case 0 -> node.sweep();
            case 1, 2 -> rules.saw(node.ask("progress", () -> latch(node).progress()));
            case 3 -> rules.waited(node.ask("await", () -> await(node)));
            case 4, 5, 6 -> work(node, queue.receive(node, 3));
            default -> work(node, queue.receive(node, 1));
        }
    }

    private static DistributedCountDownLatch latch(Node node) {
        return node.counters.getCountDownLatch(NAME);
    }

    private boolean await(Node node) {
        try {
            return latch(node).await(Duration.ofMillis(dice.between(0, 100)));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void work(Node node, List<Message> messages) {
        if (messages.isEmpty()) {
            return;
        }
        List<String> tasks = messages.stream().map(message -> message.task).toList();
        if (dice.oneIn(2)) {
            // The task's own work.
            world.timeline.sleep(dice.upToMillis(150));
        }
        Optional<TracedCall> failed = startChildren(node, tasks).or(() -> report(node, tasks));
        if (failed.isEmpty() && plan.hasStep()) {
            if (world.defect == Defect.EARLY_ACKNOWLEDGEMENT) {
                acknowledge(node, messages);
            }
            riskMishap(node);
            failed = step.offer(node);
        }
        riskMishap(node);
        if (failed.isEmpty() || failed.get().failure instanceof LatchAbortedException) {
            acknowledge(node, messages);
        }
    }

    /** Like the next stages, returns the call that failed, if any. */
    private Optional<TracedCall> startChildren(Node node, List<String> tasks) {
        List<String> children =
                tasks.stream().flatMap(task -> plan.childrenOf(task).stream()).toList();
        if (children.isEmpty()) {
            return Optional.empty();
        }
        var started = node.ask(
                "countUpAll " + children,
                () -> node.counters.getCountUpDownLatch(NAME).countUpAll(children));
        riskMishap(node);
        if (!node.hasCrashed()) {
            started.value().ifPresent(unfinished -> unfinished.forEach(queue::send));
        }
        return started.failedCall();
    }

    /** A task that comes again may well end the other way. */
    private Optional<TracedCall> report(Node node, List<String> tasks) {
        String task = tasks.get(0);
        boolean fails = tasks.size() == 1 && dice.oneIn(3);
        if (plan.givenUp() && rules.reportsMade() >= plan.tasks().size() / 2 && dice.oneIn(4)) {
            abortSoon(dice.among(world.openNodes()));
        }
        Node.Answer<Set<String>> answer = node.ask((fails ? "fail " : "countDown ") + tasks, () -> {
            if (tasks.size() > 1) {
                return latch(node).countDownAll(tasks);
            }
            boolean first = fails
                    ? latch(node).fail(task, JobPlan.reasonOf(task))
                    : latch(node).countDown(task);
            return first ? Set.of(task) : Set.<String>of();
        });
        rules.reported(tasks, fails, answer);
        return answer.failedCall();
    }

    private void abortSoon(Node node) {
        node.callers.start(
                dice.upToMillis(5),
                () -> rules.aborted(node.ask(TracedCall.ABORT, () -> {
                            latch(node).abort("given up");
                            return true;
                        })
                        .call()));
    }

    private void acknowledge(Node node, List<Message> messages) {
        if (!node.hasCrashed()) {
            for (Message message : messages) {
                queue.acknowledge(message);
                rules.acknowledged(message.task, world.note(node + " acknowledges " + message.task));
            }
        }
    }

    /** Only the queue's own redeliveries finish the job. */
    @Override
    public void finish(Node node) {
        world.catchUp();
        for (int deliveries = 0; !queue.isEmpty(); deliveries++) {
            if (deliveries == MOST_DELIVERIES_TO_FINISH) {
                throw new Violation("A job does not finish after the faults are over");
            }
            work(node, queue.receive(node, 1));
        }
        world.catchUp();
        rules.readResult(node);
    }

    @Override
    public void check() {
        rules.check();
        step.check();
    }
}
