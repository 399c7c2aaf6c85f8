package io.counters.bench.load;

/** How many clients, of how many threads each, call how many counters. */
public enum Shape {
    LONE("1x1", 1, 1, 1),
    THREADS("1x64", 1, 64, 1),
    MIXED("8x8", 8, 8, 1),
    CLIENTS("16x1", 16, 1, 1),
    SPREAD("spread", 1, 64, 10_000),
    SPREAD_MIXED("spread-8x8", 8, 8, 10_000),
    /** A contender that has asynchronous calls makes them from one thread instead. */
    SPREAD_ASYNC("spread-async", 1, 64, 10_000);

    private final String option;
    final int clients;
    final int threads;
    final int counters;

    Shape(String option, int clients, int threads, int counters) {
        this.option = option;
        this.clients = clients;
        this.threads = threads;
        this.counters = counters;
    }

    public boolean isSpread() {
        return counters > 1;
    }

    public boolean isContended() {
        return !isSpread() && clients * threads > 1;
    }

    public boolean hasSeveralClients() {
        return clients > 1;
    }

    /** Returns its name on the command line and in the tables. */
    @Override
    public String toString() {
        return option;
    }
}
