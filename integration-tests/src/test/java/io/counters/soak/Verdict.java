package io.counters.soak;

import io.counters.soak.Findings.Count;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Judges one store's findings. A figure that could not be had is NaN, which meets no limit. */
record Verdict(Findings findings) {
    static final int LEAST_ROUNDS = 6;
    static final int LEAST_SAMPLES = 1_000;

    /** Each kind of expiring record is more than this share of the traffic, so a leak of any one shows. */
    private static final double MOST_GROWTH = 0.05;

    private static final double MOST_STORED = 0.2;
    private static final double MOST_SLOWDOWN = 1.5;

    /** Returns the checks that failed, in words. */
    List<String> misses() {
        List<String> misses = new ArrayList<>();
        if (findings.counts().size() < LEAST_ROUNDS) {
            misses.add("too short to judge levelling: %d counts of the records, of %d needed"
                    .formatted(findings.counts().size(), LEAST_ROUNDS));
        } else {
            if (!(growth() <= MOST_GROWTH)) {
                misses.add(text("the records do not level off: %.1f%% of new ones stay", 100 * growth()));
            }
            if (!(storedShare() <= MOST_STORED)) {
                misses.add(text("%.1f%% of all records written are still stored", 100 * storedShare()));
            }
        }
        if (Math.min(findings.microsOff().size(), findings.microsOn().size()) < LEAST_SAMPLES) {
            misses.add("too few calls to judge p99: each side needs " + LEAST_SAMPLES);
        } else if (!(slowdown() <= MOST_SLOWDOWN)) {
            misses.add(text("p99 with clean-up is %.2f times that without", slowdown()));
        }
        if (findings.kills() == 0) {
            misses.add("no cleaner was killed at its work");
        }
        if (findings.checks() == 0) {
            misses.add("no live data was checked");
        }
        if (!findings.losses().isEmpty()) {
            misses.add("live data was lost: " + countAndFirst(findings.losses()));
        }
        if (!findings.errors().isEmpty()) {
            misses.add("there were errors: " + countAndFirst(findings.errors()));
        }
        return misses;
    }

    /** Returns a Markdown table with a row for each store, and below it the misses. */
    static String report(List<Verdict> verdicts) {
        String misses = verdicts.stream()
                .flatMap(verdict -> verdict.misses().stream()
                        .map(miss -> "- MISS on " + verdict.findings.store() + ": " + miss + "\n"))
                .collect(Collectors.joining());
        return "| store | records written | stored, middle third | stored, last third | growth | kills | checks | lost"
                + " | calls off | calls on | p99 off, ms | p99 on, ms | on ÷ off |\n"
                + "|---".repeat(13) + "|\n"
                + verdicts.stream().map(Verdict::row).collect(Collectors.joining())
                + "\n" + (misses.isEmpty() ? "Every check passed.\n" : misses);
    }

    private String row() {
        return text(
                "| %s | %,d | %,.0f | %,.0f | %.1f%% | %d | %,d | %,d | %,d | %,d | %.2f | %.2f | %.2f |\n",
                findings.store(),
                findings.counts().stream().mapToLong(Count::written).max().orElse(0),
                middle(Count::stored),
                last(Count::stored),
                100 * growth(),
                findings.kills(),
                findings.checks(),
                findings.losses().size(),
                findings.microsOff().size(),
                findings.microsOn().size(),
                p99(findings.microsOff()) / 1e3,
                p99(findings.microsOn()) / 1e3,
                slowdown());
    }

    /** Of the records written between the middle third and the last, the share by which the store grew. */
    private double growth() {
        return (last(Count::stored) - middle(Count::stored)) / (last(Count::written) - middle(Count::written));
    }

    private double storedShare() {
        return last(Count::stored) / last(Count::written);
    }

    private double slowdown() {
        return p99(findings.microsOn()) / p99(findings.microsOff());
    }

    private double middle(ToLongFunction<Count> figure) {
        return meanOfThird(1, figure);
    }

    private double last(ToLongFunction<Count> figure) {
        return meanOfThird(0, figure);
    }

    /** A third has an even number of rounds, so that each has as many with a kill. */
    private double meanOfThird(int fromEnd, ToLongFunction<Count> figure) {
        int rounds = findings.counts().size() / LEAST_ROUNDS * 2;
        int end = findings.counts().size() - fromEnd * rounds;
        return findings.counts().subList(end - rounds, end).stream()
                .mapToLong(figure)
                .average()
                .orElse(Double.NaN);
    }

    private static double p99(List<Long> samples) {
        return samples.isEmpty()
                ? Double.NaN
                : samples.stream().sorted().toList().get((samples.size() * 99 - 1) / 100);
    }

    private static String countAndFirst(List<String> problems) {
        return problems.size() + ", the first of them " + problems.get(0);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String text(String format, Object... figures) {
        return String.format(Locale.US, format, figures);
    }
}
