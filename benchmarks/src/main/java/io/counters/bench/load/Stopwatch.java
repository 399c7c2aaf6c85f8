package io.counters.bench.load;

import java.lang.management.ManagementFactory;

/** Measures elapsed time, and how much of it the JIT compiler was at work. */
public final class Stopwatch {
    private final long compiledMillis = compiledMillis();
    private final long began = System.nanoTime();

    public double seconds() {
        return (System.nanoTime() - began) / 1e9;
    }

    double jitShare() {
        return (compiledMillis() - compiledMillis) / 1e3 / seconds();
    }

    private static long compiledMillis() {
        return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    }
}
