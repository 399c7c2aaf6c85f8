package io.counters.properties;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded values, drawn from few enough awkward pieces that near misses are common. */
final class Samples {
    private static final int SEEDS = 300;
    private static final List<String> PIECES = List.of(
            "a",
            "A",
            "1",
            "-",
            "/",
            "%",
            "%2F",
            "+",
            " ",
            ".",
            ",",
            ":",
            "=",
            "&",
            "?",
            "@",
            "#",
            "\\",
            "\"",
            "\n",
            "\0",
            "\033",
            "\u00e9",
            "e\u0301",
            "\ud83d\ude00",
            "long",
            "/long/-/");
    private static final List<Long> EDGES = List.of(0L, 1L, -1L, Long.MIN_VALUE, Long.MAX_VALUE);

    final Random random;

    private Samples(long seed) {
        random = new Random(seed);
    }

    static void forEachSeed(Consumer<Samples> property) {
        for (long seed = 0; seed < SEEDS; seed++) {
            try {
                property.accept(new Samples(seed * 0x9E3779B97F4A7C15L));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + " failed", e);
            }
        }
    }

    <T> T among(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Returns text that is not blank. */
    String text() {
        String text =
                Stream.generate(() -> among(PIECES)).limit(random.nextInt(1, 5)).collect(Collectors.joining());
        return text.isBlank() ? text() : text;
    }

    long number() {
        return random.nextBoolean() ? among(EDGES) : random.nextLong();
    }

    /** Returns the text with a piece inserted, a character dropped or its end cut off. */
    String damaged(String text) {
        int at = random.nextInt(text.length());
        return text.substring(0, at) + among(List.of(among(PIECES) + text.substring(at), text.substring(at + 1), ""));
    }
}
