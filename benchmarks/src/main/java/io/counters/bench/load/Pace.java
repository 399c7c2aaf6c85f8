package io.counters.bench.load;

/**
 * How long and how large the measurements are.
 *
 * @param rounds of how many rounds the median is taken
 * @param roundSeconds the length of one
 * @param warmUpSeconds after this long, a warm-up begins no further pass
 * @param scale what the numbers of counters, tasks and clients are multiplied by
 */
public record Pace(int rounds, double roundSeconds, double warmUpSeconds, double scale) {
    public Pace {
        if (!(rounds > 0 && roundSeconds > 0 && warmUpSeconds >= 0 && scale > 0 && scale <= 1)) {
            throw new IllegalArgumentException("--rounds and --round must be above 0, --warm-up at least 0,"
                    + " and --scale above 0 and at most 1");
        }
    }

    public Pace shortened(double roundFactor, double warmUpFactor) {
        return new Pace(rounds, roundSeconds * roundFactor, warmUpSeconds * warmUpFactor, scale);
    }

    public Pace smaller(double factor) {
        return new Pace(rounds, roundSeconds, warmUpSeconds, scale * factor);
    }

    public int scaled(int size) {
        return (int) Math.ceil(size * scale);
    }
}
