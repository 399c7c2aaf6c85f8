package io.counters.core;

import io.counters.core.thread.Scheduler;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** Reaches the settings that only a simulation replaces. */
public final class Seams {
    private Seams() {}

    public static DistributedCounters.Builder builder(Scheduler scheduler, RandomGenerator random) {
        return builder(scheduler, random, new Settings());
    }

    public static DistributedCounters.Builder builderWithoutMargin(Scheduler scheduler, RandomGenerator random) {
        var settings = new Settings();
        settings.cleanUpMargin = interval -> Duration.ZERO;
        return builder(scheduler, random, settings);
    }

    private static DistributedCounters.Builder builder(Scheduler scheduler, RandomGenerator random, Settings settings) {
        settings.scheduler = timeout -> scheduler;
        settings.random = random;
        return new DistributedCounters.Builder(settings);
    }
}
