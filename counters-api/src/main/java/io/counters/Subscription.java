package io.counters;

/** A listener's registration. Thread-safe. */
public interface Subscription extends AutoCloseable {
    /** Stops further notifications. One that is under way may still arrive. */
    @Override
    void close();
}
