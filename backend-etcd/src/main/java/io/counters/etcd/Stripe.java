package io.counters.etcd;

import io.counters.spi.StoredFormat;
import io.etcd.jetcd.KeyValue;
import java.time.Instant;

/** A share of a contended cell's value, which one writer adds to while others add to theirs. */
record Stripe(int index, long amount, Instant updatedAt, long revision) {
    static final int MOST = 64;

    static Stripe parse(KeyValue entry) {
        return StoredFormat.decode(() -> {
            String[] words = Values.text(entry).split(" ", 2);
            return new Stripe(
                    Integer.parseInt(Keys.partOf(entry).substring(Keys.STRIPE.length())),
                    Long.parseLong(words[0]),
                    Values.parseTime(words[1]),
                    entry.getModRevision());
        });
    }

    /** Returns what to store after an add. */
    String textAfter(long delta, Instant time) {
        return (amount + delta) + " " + Values.timeText(time.isAfter(updatedAt) ? time : updatedAt);
    }
}
