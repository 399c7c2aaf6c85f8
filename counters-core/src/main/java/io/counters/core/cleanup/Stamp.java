package io.counters.core.cleanup;

import java.time.Instant;
import java.util.Optional;

/**
 * What a client writes into the lease cell to show that it is alive, and what its clock says.
 *
 * @param count one more than that of the stamp that it replaced, so that each renewal shows
 * @param shared whether the client cleans counters too
 */
record Stamp(String client, long count, Instant time, boolean shared) {
    /** Returns nothing for a text that is empty or damaged, which the next stamp then replaces. */
    static Optional<Stamp> parse(String text) {
        String[] words = text.split(" ", -1);
        try {
            return words.length < 4
                    ? Optional.empty()
                    : Optional.of(new Stamp(
                            words[0],
                            Long.parseLong(words[1]),
                            Instant.ofEpochMilli(Long.parseLong(words[2])),
                            words[3].equals("shared")));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }

    String text() {
        return client + " " + count + " " + time.toEpochMilli() + " " + (shared ? "shared" : "latches");
    }
}
