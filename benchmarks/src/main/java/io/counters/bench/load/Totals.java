package io.counters.bench.load;

/** A figure counts only if the counting behind it was right. */
public final class Totals {
    private Totals() {}

    public static void check(String what, long expected, long found) {
        if (found != expected) {
            throw new IllegalStateException(what + " is " + found + ", not " + expected);
        }
    }

    public static void checkWithin(String what, long least, long most, long found) {
        if (found < least || found > most) {
            throw new IllegalStateException(what + " is " + found + ", not from " + least + " to " + most);
        }
    }
}
