package io.counters.simulation;

/** What can go wrong, and how often at most: per request, item, record, task or call, or per turn of the disrupter. */
enum Fault {
    REQUEST_REFUSED(0.15),
    REQUEST_LOST(0.15),
    /** It arrives after its sender has given up, and so after later ones. */
    REQUEST_DELAYED(0.2),
    REQUEST_DUPLICATED(0.2),
    REPLY_LOST(0.25),
    REPLY_SLOW(0.2),
    WRITE_CONFLICT(0.2),
    ITEM_REFUSED(0.2),
    ITEM_LOST(0.2),
    /** It arrives after its batch has returned, and often after its fence. */
    ITEM_DELAYED(0.2),
    ITEM_REPLY_LOST(0.25),
    ITEM_IN_CONFLICT(0.2),
    /** A cell goes, and time runs short before its marks have. */
    REMOVAL_CUT_SHORT(0.5),
    READ_TORN(0.8),
    SIGNAL_LOST(0.8),
    THREAD_STALLED(0.05),
    CALLER_INTERRUPTED(0.15),
    /** It reaches the other site long after later ones. */
    RECORD_DELAYED(0.4),
    /** A new cell reaches the other site only after clean-up's margin. Its marks go ahead. */
    REPLICATION_STALLED(0.6),
    CACHE_ENTRY_LOST(0.5),
    CACHE_ENTRY_DELAYED(0.5),

    CLIENT_CUT_OFF(0.2),
    CLIENT_CRASHED(0.2),
    /** The client that cleans up dies within a step. */
    CLEANER_CRASHED(0.1),
    /** At one of the points between a worker's calls, within its step, or on either side of a request. */
    WORKER_CRASHED(0.1),
    WORKER_FROZEN(0.15),
    MESSAGE_REPEATED(0.4),
    CLIENT_CLOSED(0.2),
    CELL_LOCKED(0.15),
    CELL_OUT_OF_REACH(0.15),
    CLOCK_SKEWED(0.5),
    RECEIPTS_PRUNED(0.7);

    final double highestRate;

    Fault(double highestRate) {
        this.highestRate = highestRate;
    }
}
