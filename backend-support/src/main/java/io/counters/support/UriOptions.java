package io.counters.support;

import io.counters.spi.StoreUri;
import java.util.Optional;

/** Reads a URI's options. No message repeats a value, which could be a secret in the wrong place. */
public final class UriOptions {
    private UriOptions() {}

    /** Returns the option unless it is empty, as an environment variable that is set to nothing makes it. */
    public static Optional<String> nonEmpty(StoreUri uri, String name) {
        return uri.option(name).filter(value -> !value.isEmpty());
    }

    /**
     * Checks that both options are {@linkplain #nonEmpty given}, or neither.
     *
     * @throws IllegalArgumentException if only one is
     */
    public static void requireTogether(StoreUri uri, String one, String other) {
        if (nonEmpty(uri, one).isPresent() != nonEmpty(uri, other).isPresent()) {
            throw new IllegalArgumentException(
                    "The " + uri.scheme() + " options " + one + " and " + other + " go together; give both");
        }
    }

    /**
     * Returns an option that is a whole number, of up to nine digits and with no sign.
     *
     * @param meaning what it sets, for the message, such as {@code the size of the pool}
     * @throws IllegalArgumentException if it is something else, or out of range
     */
    public static Optional<Integer> number(StoreUri uri, String name, String meaning, int least, int most) {
        return uri.option(name)
                .map(String::strip)
                .map(text -> Optional.of(text)
                        .filter(digits -> digits.matches("[0-9]{1,9}"))
                        .map(Integer::valueOf)
                        .filter(number -> number >= least && number <= most)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "The option " + name + ", " + meaning + ", must be from " + least + " to " + most)));
    }
}
