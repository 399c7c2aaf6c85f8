package io.counters.history;

/**
 * What a caller asked for.
 *
 * @param argument the delta, the new value or a latch's count
 * @param guard the expected value of a compare-and-set, or the bound toward which an add moves
 * @param key the idempotency key or the task; empty if there is none
 */
public record Invocation(Action action, String name, long argument, long guard, String key) {
    public static Invocation of(Action action, String name) {
        return of(action, name, 0);
    }

    public static Invocation of(Action action, String name, long argument) {
        long guard = action != Action.ADD ? 0 : argument < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        return new Invocation(action, name, argument, guard, "");
    }

    public Invocation withGuard(long guard) {
        return new Invocation(action, name, argument, guard, key);
    }

    public Invocation withKey(String key) {
        return new Invocation(action, name, argument, guard, key);
    }

    boolean keyed() {
        return !key.isEmpty();
    }
}
