package io.counters.tck;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreUnavailableException;

/** One call to a store, as far as a test needs to pick it out. A batched read has the empty key. */
record Request(Kind kind, String key) {
    enum Kind {
        CREATE,
        APPLY,
        REMOVE,
        RECLAIM,
        READ
    }

    boolean isWrite() {
        return kind != Kind.READ;
    }

    boolean isRead() {
        return kind == Kind.READ;
    }

    boolean isCreate() {
        return kind == Kind.CREATE;
    }

    boolean isChange() {
        return kind == Kind.APPLY;
    }

    boolean isRemove() {
        return kind == Kind.REMOVE;
    }

    CountersException unanswered(String cause) {
        return isWrite() ? new OutcomeUnknownException(cause) : new StoreUnavailableException(cause);
    }
}
