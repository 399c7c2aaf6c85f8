package io.counters.simulation;

import static io.counters.simulation.LatchPlan.NAME;
import static io.counters.simulation.LatchPlan.TASKS;

import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.LatchAbortedException;
import io.counters.LatchNotFoundException;
import io.counters.history.Action;
import io.counters.history.Ending;
import io.counters.history.Invocation;
import io.counters.history.Violation;
import io.counters.spi.Cell;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Counts, waits, aborts and sweeps on a latch of either type and level. A mortal one also expires or is deleted, and is
 * created again; each incarnation is then a latch of its own in the history. A count's result there is 1 if it
 * certainly changed the latch.
 */
final class LatchWorkload implements Workload {
    record Handle(DistributedCountDownLatch latch, long epoch) {
        String name() {
            return nameOf(epoch);
        }
    }

    private final World world;
    private final Dice dice;
    private final LatchPlan plan;
    private final Set<Long> epochs = new TreeSet<>();
    private final Map<Node, Handle> handles = new HashMap<>();
    private final List<TracedCall> unboundWaits = new ArrayList<>();

    LatchWorkload(World world, LatchPlan plan) {
        this.world = world;
        this.plan = plan;
        dice = world.dice;
    }

    private static String nameOf(long epoch) {
        return NAME + "-" + epoch;
    }

    @Override
    public boolean spansSites() {
        return plan.spanning();
    }

    /** A clock that is ahead by most of the lifetime finds the latch expired while the others still count. */
    @Override
    public long firstSkew() {
        return plan.lifetime()
                .filter(lifetime -> dice.oneIn(2))
                .map(lifetime -> lifetime.toNanos() - dice.upToMillis(25))
                .orElse(0L);
    }

    @Override
    public void step(Node node) {
        if (!handles.containsKey(node) || (plan.mortal() && dice.oneIn(8))) {
            join(node).ifPresent(handle -> handles.put(node, handle));
        }
        Handle handle = handles.get(node);
        if (handle == null) {
            return;
        }
        String task = "task-" + dice.between(1, TASKS);
        int choice = dice.between(0, 13);
        // An XDC up-down latch promises no early zero only to waiters at the site that counts up.
        if (plan.spanning() && plan.upDown() && !node.site.equals(World.EAST) && choice > 1) {
            countDown(node, handle, dice.oneIn(6) ? "" : task);
            return;
        }
        switch (choice) {
            case 0 -> node.sweep();
            case 1 -> end(node, handle);
            case 2, 3 ->
                forgetIfGone(node.call(
                        Invocation.of(Action.GET_COUNT, handle.name()),
                        () -> OptionalLong.of(handle.latch().getCount())));
            case 4, 5, 6 -> await(node, handle);
            case 7 -> countDown(node, handle, "");
            case 8, 9, 10 -> {
                if (plan.upDown()) {
                    countUp(node, handle, dice.oneIn(4) ? "" : task);
                } else {
                    node.start(
                            Invocation.of(Action.COUNT_DOWN, handle.name()).withKey(task),
                            () -> handle.latch().countDownAsync(task),
                            first -> first ? 1 : 0);
                }
            }
            default -> countDown(node, handle, task);
        }
    }

    private void end(Node node, Handle handle) {
        if (plan.aborted() && dice.oneIn(2)) {
            node.run(
                    Invocation.of(Action.ABORT, handle.name()),
                    () -> handle.latch().abort("given up"));
        } else if (plan.deleted() && mayCreate(node)) {
            node.attempt("delete", () -> node.counters.admin().deleteLatch(NAME));
        }
    }

    /** With a store each, only one site creates and deletes. */
    private boolean mayCreate(Node node) {
        return !world.lags() || node.site.equals(World.EAST);
    }

    /** A handle is kept only if the store shows which incarnation it must belong to. */
    Optional<Handle> join(Node node) {
        Optional<Long> before = stored(node);
        long removals = removals().count();
        Optional<DistributedCountDownLatch> latch;
        if (mayCreate(node) && (before.isEmpty() || dice.oneIn(2))) {
            boolean mayJoin = before.isPresent() || dice.oneIn(2);
            latch = node.attempt("create", () -> plan.create(node, mayJoin));
        } else {
            DistributedCountDownLatch unbound = plan.unbound(node, true);
            latch = Optional.of(unbound).filter(handle -> bind(node, handle));
        }
        Optional<Long> after = stored(node);
        boolean certain = before.isPresent()
                ? before.equals(after)
                : mayCreate(node) && removals == removals().count();
        return latch.filter(found -> certain)
                .flatMap(found -> after.map(epoch -> {
                    epochs.add(epoch);
                    return new Handle(found, epoch);
                }));
    }

    private boolean bind(Node node, DistributedCountDownLatch latch) {
        if (dice.oneIn(2)) {
            return node.attempt("isFinished", () -> latch.isFinished("none")).isPresent();
        }
        boolean absent = stored(node).isEmpty();
        boolean found = Waits.forCreation(node, latch, dice.between(0, 60));
        world.reachedIf(absent && found, RarePath.WAIT_SEES_CREATION);
        return found;
    }

    private Optional<Long> stored(Node node) {
        return world.server(node.site).records.cell(plan.key()).map(Cell::epoch);
    }

    private Stream<Write> removals() {
        return world.writesOf(plan.key()).stream().filter(Write::removes);
    }

    /** A sharded latch is gone once its head says that it has ended. */
    private Optional<Write> removal(long epoch) {
        return world.writesOf(plan.key()).stream()
                .filter(write -> write.cell().epoch() == epoch)
                .filter(write ->
                        write.removes() || !write.cell().attribute("ended").isEmpty())
                .findFirst();
    }

    private void forgetIfGone(TracedCall call) {
        if (call.failure instanceof LatchNotFoundException && dice.oneIn(2)) {
            handles.remove(call.node);
        }
    }

    private void await(Node node, Handle handle) {
        boolean bound = dice.oneIn(2);
        DistributedCountDownLatch latch = bound ? handle.latch() : plan.unbound(node, dice.oneIn(2));
        List<TracedCall> waits = bound ? new ArrayList<>() : unboundWaits;
        switch (dice.between(0, 5)) {
            case 0 -> Waits.untimed(node, handle.name(), latch, waits::add);
            case 1, 2 -> waits.add(Waits.async(node, handle.name(), latch));
            default -> waits.add(Waits.blocking(node, handle.name(), latch, dice.between(0, 40)));
        }
    }

    void countUp(Node node, Handle handle, String task) {
        var latch = (DistributedCountUpDownLatch) handle.latch();
        forgetIfGone(node.call(Invocation.of(Action.COUNT_UP, handle.name()).withKey(task), () -> {
            if (task.isEmpty()) {
                latch.countUp();
                return OptionalLong.of(1);
            }
            return OptionalLong.of(latch.countUp(task) ? 1 : 0);
        }));
    }

    void countDown(Node node, Handle handle, String task) {
        forgetIfGone(node.call(Invocation.of(Action.COUNT_DOWN, handle.name()).withKey(task), () -> {
            if (task.isEmpty()) {
                handle.latch().countDown();
                return OptionalLong.of(plan.spanning() || plan.shards() > 1 ? 1 : 0);
            }
            try {
                return OptionalLong.of(handle.latch().countDown(task) ? 1 : 0);
            } catch (IllegalStateException e) {
                if (plan.refusesUnstartedTasks() && node.isOpen()) {
                    return OptionalLong.empty();
                }
                throw e;
            }
        }));
    }

    @Override
    public void finish(Node node) {
        world.catchUp();
        Optional<TracedCall> wait = join(node).or(() -> join(node)).map(handle -> open(node, handle));
        if (wait.isPresent() && wait.get().ending == Ending.REFUSED) {
            throw new Violation("A latch that is still there stays closed after its work is done: " + wait.get());
        }
        if (!plan.mortal() && !(wait.orElseThrow().failure instanceof LatchAbortedException)) {
            Workload.mustSucceed(wait.get());
        }
    }

    /** Counts only what is not acknowledged yet, so that a lost count-down is not made good. */
    private TracedCall open(Node node, Handle handle) {
        for (int i = 1; i <= TASKS; i++) {
            List<String> done = keysOf(handle, Action.COUNT_DOWN, true);
            long counted = done.stream().filter(String::isEmpty).count()
                    + done.stream().filter(task -> !task.isEmpty()).distinct().count();
            if (!done.contains("task-" + i) && (plan.upDown() || counted < plan.count())) {
                countDown(node, handle, "task-" + i);
            }
        }
        if (plan.upDown()) {
            long ups = keysOf(handle, Action.COUNT_UP, false).stream()
                    .filter(String::isEmpty)
                    .count();
            // A count-down at zero subtracts nothing, so the earlier anonymous ones cannot be relied on.
            for (long left = plan.count() + ups; left > 0; left--) {
                countDown(node, handle, "");
            }
        }
        world.catchUp();
        return Waits.blocking(node, handle.name(), handle.latch(), 100);
    }

    private List<String> keysOf(Handle handle, Action action, boolean onlyAcknowledged) {
        return world.callsOn(handle.name()).stream()
                .filter(call -> call.is(action) && (onlyAcknowledged ? call.ok() : call.mayApply()))
                .map(call -> call.invocation.key())
                .toList();
    }

    @Override
    public void completeHistory() {
        for (long epoch : epochs) {
            String name = nameOf(epoch);
            world.happened(Invocation.of(Action.CREATE_LATCH, name, plan.count()), 0, 0);
            if (plan.mortal()) {
                world.happened(Invocation.of(Action.REMOVE_LATCH, name), 0, 0);
            }
            // Such a wait may have found a later incarnation.
            removal(epoch)
                    .ifPresent(removal -> world.callsOn(name).stream()
                            .filter(wait -> unboundWaits.contains(wait) && wait.endTick() > removal.tick())
                            .forEach(wait -> wait.invocation = null));
            if (plan.upDown() && !plan.spanning()) {
                Waits.allowForClocks(world, world.callsOn(name));
            }
        }
    }

    @Override
    public void check() {
        epochs.forEach(epoch -> new LatchRules(world, plan, world.callsOn(nameOf(epoch)), removal(epoch)).check());
    }
}
