package io.counters.simulation;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/** Every choice of one run. A seed switches each fault off or gives it a rate, so that no fault always masks another. */
final class Dice {
    final SplittableRandom random;
    final Map<Fault, Long> struck = new EnumMap<>(Fault.class);
    private final Map<Fault, Double> rates = new EnumMap<>(Fault.class);

    Dice(long seed) {
        random = new SplittableRandom(seed);
        for (Fault fault : Fault.values()) {
            if (!oneIn(3)) {
                rates.put(fault, random.nextDouble(fault.highestRate));
            }
        }
    }

    boolean strikes(Fault fault) {
        boolean strikes = random.nextDouble() < rates.getOrDefault(fault, 0.0);
        if (strikes) {
            struck.merge(fault, 1L, Long::sum);
        }
        return strikes;
    }

    void stopFaults() {
        rates.clear();
    }

    void withoutFaults(Runnable body) {
        Map<Fault, Double> later = new EnumMap<>(rates);
        rates.clear();
        body.run();
        rates.putAll(later);
    }

    boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    /** Both ends are included. */
    int between(int low, int high) {
        return random.nextInt(low, high + 1);
    }

    /** Returns nanoseconds, from one up to this many milliseconds. */
    long upToMillis(int millis) {
        return 1 + random.nextLong(TimeUnit.MILLISECONDS.toNanos(millis));
    }

    <T> T among(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
