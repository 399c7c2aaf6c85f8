package io.counters.simulation;

import io.counters.spi.Change;

/** What all copies of one change share, and its fence too. */
record ChangeId(long writer, long sequence) {
    static final ChangeId NONE = new ChangeId(0, 0);

    static ChangeId of(Change change) {
        return new ChangeId(change.writer(), change.sequence());
    }
}
