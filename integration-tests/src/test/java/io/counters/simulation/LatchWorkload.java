package io.counters.simulation;

import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.LatchLevel;
import io.counters.LatchOptions;
import io.counters.core.store.Keys;
import io.counters.history.Action;
import io.counters.history.Ending;
import io.counters.history.Invocation;
import io.counters.history.Violation;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * Counts and waits on a latch of either type and level. A mortal one also expires or is deleted, and is created again;
 * each incarnation is then a latch of its own in the history.
 */
final class LatchWorkload implements Workload {
    private static final String NAME = "latch";
    private static final int TASKS = 6;

    /** One incarnation, and the least that it is known to have counted. */
    private static final class Incarnation {
        final String name;
        final Set<String> finished = new HashSet<>();
        int anonymous;

        Incarnation(String name) {
            this.name = name;
        }
    }

    private record Handle(DistributedCountDownLatch latch, Incarnation of) {}

    private final World world;
    private final Dice dice;
    private final boolean upDown;
    private final boolean spanning;
    private final boolean mortal;
    private final long count;
    private final LatchOptions options;
    private final Map<Integer, Incarnation> incarnations = new TreeMap<>();
    private final Map<Node, Handle> handles = new HashMap<>();

    LatchWorkload(World world) {
        this.world = world;
        dice = world.dice;
        upDown = dice.oneIn(2);
        spanning = dice.oneIn(3);
        mortal = dice.oneIn(2);
        count = upDown ? dice.between(0, 1) : dice.between(2, TASKS);
        LatchOptions level = spanning
                ? LatchOptions.defaults().withLevel(LatchLevel.XDC).withSites(Node.SITES)
                : LatchOptions.defaults();
        options =
                mortal && dice.oneIn(2) ? level.withExpireAfterWrite(Duration.ofMillis(dice.between(50, 300))) : level;
    }

    @Override
    public String site() {
        return spanning ? dice.among(Node.SITES) : Node.SITES.get(0);
    }

    @Override
    public void step(Node node) {
        if (!handles.containsKey(node) || (mortal && dice.oneIn(5))) {
            join(node).ifPresent(handle -> handles.put(node, handle));
        }
        Handle handle = handles.get(node);
        if (handle == null) {
            return;
        }
        String name = handle.of().name;
        String task = "task-" + dice.between(1, TASKS);
        // An XDC up-down latch promises no early zero only to waiters at the site that counts up.
        if (spanning && upDown && !node.site.equals(Node.SITES.get(0))) {
            countDown(node, handle, dice.oneIn(6) ? "" : task);
            return;
        }
        switch (dice.between(0, 11)) {
            case 0, 1 ->
                node.call(
                        Invocation.of(Action.GET_COUNT, name),
                        () -> OptionalLong.of(handle.latch().getCount()));
            case 2 -> node.start(Invocation.of(Action.AWAIT, name), handle.latch()::awaitAsync, nothing -> 0);
            case 3 -> await(node, handle, dice.between(0, 40));
            case 4 -> countDown(node, handle, "");
            case 5 -> {
                if (mortal) {
                    node.attempt(() -> node.counters.admin().deleteLatch(NAME));
                }
            }
            case 6, 7, 8 -> {
                if (upDown) {
                    countUp(node, handle, dice.oneIn(4) ? "" : task);
                } else {
                    node.start(
                            Invocation.of(Action.COUNT_DOWN, name).withKey(task),
                            () -> handle.latch().countDownAsync(task),
                            first -> first ? 1 : 0);
                }
            }
            default -> countDown(node, handle, task);
        }
    }

    /** A handle is kept only if the store shows which incarnation it must belong to. */
    private Optional<Handle> join(Node node) {
        if (stored().isEmpty()) {
            node.attempt(() -> getOrCreate(node));
        }
        Optional<Integer> before = stored();
        return node.attempt(() -> getOrCreate(node))
                .filter(latch -> before.isPresent() && before.equals(stored()))
                .map(latch -> new Handle(latch, incarnations.computeIfAbsent(before.orElseThrow(), this::born)));
    }

    private DistributedCountDownLatch getOrCreate(Node node) {
        return upDown
                ? node.counters.getOrCreateCountUpDownLatch(NAME, count, options)
                : node.counters.getOrCreateCountDownLatch(NAME, count, options);
    }

    private Optional<Integer> stored() {
        var keys = new Keys("default");
        String key = spanning ? keys.of(Keys.Kind.XDC_LATCH, NAME) : keys.of(Keys.Kind.LATCH, Node.SITES.get(0), NAME);
        return world.server.peek(key).map(world.server::birth);
    }

    private Incarnation born(int birth) {
        var incarnation = new Incarnation(NAME + "-" + birth);
        world.happened(Invocation.of(Action.CREATE_LATCH, incarnation.name, count));
        return incarnation;
    }

    private void countUp(Node node, Handle handle, String task) {
        var latch = (DistributedCountUpDownLatch) handle.latch();
        node.run(Invocation.of(Action.COUNT_UP, handle.of().name).withKey(task), () -> {
            if (task.isEmpty()) {
                latch.countUp();
            } else {
                latch.countUp(task);
            }
        });
    }

    private void countDown(Node node, Handle handle, String task) {
        node.run(Invocation.of(Action.COUNT_DOWN, handle.of().name).withKey(task), () -> {
            if (task.isEmpty()) {
                handle.latch().countDown();
                handle.of().anonymous++;
            } else {
                handle.latch().countDown(task);
                handle.of().finished.add(task);
            }
        });
    }

    private Ending await(Node node, Handle handle, int millis) {
        return node.call(Invocation.of(Action.AWAIT, handle.of().name), () -> {
            try {
                return handle.latch().await(millis, TimeUnit.MILLISECONDS) ? OptionalLong.of(0) : OptionalLong.empty();
            } catch (InterruptedException crashed) {
                return OptionalLong.empty();
            }
        });
    }

    @Override
    public void finish(Node node) {
        Ending ending = join(node).map(handle -> open(node, handle)).orElse(Ending.FAILED);
        if (!mortal) {
            Workload.mustSucceed(ending);
        } else if (ending == Ending.REFUSED) {
            throw new Violation("A latch that is still there stays closed after its work is done");
        } else {
            incarnations.values().forEach(each -> world.happened(Invocation.of(Action.REMOVE_LATCH, each.name)));
        }
    }

    /** Counts only what is not acknowledged yet, so that a lost count-down is not made good. */
    private Ending open(Node node, Handle handle) {
        Incarnation known = handle.of();
        for (int i = 1; i <= TASKS && (upDown || known.finished.size() + known.anonymous < count); i++) {
            if (!known.finished.contains("task-" + i)) {
                countDown(node, handle, "task-" + i);
            }
        }
        if (upDown) {
            Invocation anonymousUp = Invocation.of(Action.COUNT_UP, known.name);
            long ups = world.history.stream()
                    .filter(each -> each.call().equals(anonymousUp))
                    .count();
            // A count-down at zero subtracts nothing, so the earlier anonymous ones cannot be relied on.
            for (long left = count + ups; left > 0; left--) {
                countDown(node, handle, "");
            }
        }
        return await(node, handle, 100);
    }
}
