package io.counters.simulation;

import static io.counters.simulation.CallRules.require;

import io.counters.history.Action;
import io.counters.history.Ending;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Checks what an atomic long says of its idempotency keys: which call was the first, and what a look-up finds. */
final class KeyRules {
    private record LookUp(String key, TracedCall call, OptionalLong delta) {}

    private final World world;
    private final String name;
    private final List<TracedCall> firsts = new ArrayList<>();
    private final List<TracedCall> repeats = new ArrayList<>();
    private final List<LookUp> lookUps = new ArrayList<>();

    KeyRules(World world, String name) {
        this.world = world;
        this.name = name;
    }

    void added(TracedCall add, boolean repeated) {
        if (add.ok()) {
            (repeated ? repeats : firsts).add(add);
        }
    }

    void lookedUp(String key, Node.Answer<OptionalLong> answer) {
        answer.value().ifPresent(delta -> lookUps.add(new LookUp(key, answer.call(), delta)));
    }

    void check() {
        for (TracedCall first : firsts) {
            require(
                    addsOf(first.invocation.key()).stream()
                            .noneMatch(add -> !add.equals(first) && (firsts.contains(add) || precedes(add, first))),
                    "One key was said to be new after it had been counted",
                    first);
        }
        for (TracedCall repeat : repeats) {
            List<TracedCall> candidates = addsOf(repeat.invocation.key()).stream()
                    .filter(add -> !repeats.contains(add) && add.began.tick() < repeat.endTick())
                    .toList();
            require(!candidates.isEmpty(), "One key was said to be repeated, and no call can have counted it", repeat);
            world.reachedIf(
                    candidates.stream().allMatch(add -> add.ending == Ending.UNKNOWN),
                    RarePath.NO_CALL_TOLD_THAT_IT_WAS_FIRST);
        }
        lookUps.forEach(this::check);
    }

    private void check(LookUp lookUp) {
        TracedCall call = lookUp.call();
        List<TracedCall> adds = addsOf(lookUp.key());
        if (lookUp.delta().isEmpty()) {
            require(adds.stream().noneMatch(add -> precedes(add, call)), "One key was counted and not found", call);
        } else {
            require(
                    adds.stream()
                            .anyMatch(add -> add.began.tick() < call.endTick()
                                    && add.invocation.argument()
                                            == lookUp.delta().getAsLong()),
                    "One key was found with a delta that no call gave it",
                    call);
            world.reachedIf(
                    adds.stream().noneMatch(add -> add.ok() && add.began.tick() < call.endTick()),
                    RarePath.LOOK_UP_FINDS_UNKNOWN_ADD);
        }
    }

    private List<TracedCall> addsOf(String key) {
        return world.callsOn(name).stream()
                .filter(call -> call.is(Action.ADD)
                        && call.mayApply()
                        && call.invocation.key().equals(key))
                .toList();
    }

    private static boolean precedes(TracedCall add, TracedCall call) {
        return add.ok() && add.endTick() < call.began.tick();
    }
}
