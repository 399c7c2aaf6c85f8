package io.counters.core.sharded;

import io.counters.CounterOutOfRangeException;
import io.counters.core.call.Call;
import io.counters.core.text.Text;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/**
 * A counter's shards as they were read.
 *
 * @param head the head that they belong to; empty if the counter is absent, expired or being cleared
 * @param values each opened shard's value, by index
 */
record Tally(Optional<Head> head, List<Long> values) {
    static final Tally ZERO = new Tally(Optional.empty(), List.of());

    /** Shards of both signs can pass the range of {@code long} on the way to a total that fits. */
    static long sum(Call call, String name, List<Long> values) {
        BigInteger total = values.stream().map(BigInteger::valueOf).reduce(BigInteger.ZERO, BigInteger::add);
        if (total.bitLength() >= Long.SIZE) {
            throw new CounterOutOfRangeException(
                    call.describe("the sum of " + Text.quoted(name) + " is " + total + ", which does not fit a long"));
        }
        return total.longValue();
    }
}
