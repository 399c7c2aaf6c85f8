package io.counters.core;

import dev.failsafe.RetryPolicy;
import io.counters.LatchOptions;
import io.counters.core.store.Attempts;
import io.counters.core.thread.Scheduler;
import io.counters.core.thread.ThreadScheduler;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/** What a builder collects for its client, with the defaults. A client reads it only while it is being made. */
final class Settings {
    private static final Duration LONGEST = Duration.ofDays(1);
    private static final Duration SHORTEST_CLEAN_UP_INTERVAL = Duration.ofMillis(100);
    private static final Duration LONGEST_CLEAN_UP_INTERVAL = Duration.ofDays(30);

    String namespace = "default";
    Optional<String> site = Optional.empty();
    Duration timeout = Duration.ofSeconds(10);
    RetryPolicy<Object> backoff = Attempts.backoff(Duration.ofMillis(5), Duration.ofMillis(500));
    Duration pollInterval = Duration.ofMillis(250);
    LatchOptions latchDefaults = LatchOptions.defaults();
    int maxQueuedCalls = 16_384;
    MeterRegistry registry = new CompositeMeterRegistry();
    boolean tagNames;
    boolean failFast;
    Optional<Duration> cleanUpInterval = Optional.of(Duration.ofMinutes(10));
    boolean cleanUpShared;
    Clock clock = Clock.systemUTC();

    // Only a simulation replaces these three.
    RandomGenerator random = new SecureRandom();
    Function<Duration, Scheduler> scheduler = ThreadScheduler::new;
    UnaryOperator<Duration> cleanUpMargin = interval -> interval.dividedBy(2);

    static Duration checked(String setting, Duration duration) {
        if (duration.compareTo(Duration.ofMillis(1)) < 0 || duration.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(setting + " must be from 1 ms to a day, but is " + duration);
        }
        return duration;
    }

    static Duration checkedCleanUpInterval(Duration interval) {
        if (interval.compareTo(SHORTEST_CLEAN_UP_INTERVAL) < 0 || interval.compareTo(LONGEST_CLEAN_UP_INTERVAL) > 0) {
            throw new IllegalArgumentException("The clean-up interval must be from 100 ms to 30 days, but is "
                    + interval + "; to have none, use noCleanUp() or the value off");
        }
        return interval;
    }
}
