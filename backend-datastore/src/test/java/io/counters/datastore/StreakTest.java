package io.counters.datastore;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Receipt;
import io.counters.spi.Receipts;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class StreakTest {
    private static final long MILLI = 1_000_000;
    private static final Change CHANGE =
            new Change("c", 1, 7, 60_000_000, Steps.NOW, Condition.NONE, Effect.NONE, false);

    @Test
    void aLoneWriterNeverReadsInItsFirstSecondAndThenBeforeOneWriteInFour() {
        assertThat(readsAmong(100, 0, receiptOf(7, 59_999_999))).isZero();
        assertThat(readsAmong(500, 0, receiptOf(7, 59_999_999))).isEqualTo(99);
    }

    @Test
    void besideARecentRivalEveryWriteOfAStreakReadsFirst() {
        assertThat(readsAmong(100, 0, receiptOf(8, 59_000_000))).isEqualTo(99);
        assertThat(readsAmong(100, 0, receiptOf(8, 50_000_000))).isZero();
    }

    @Test
    void aWriterThatLeavesGapsNeverReads() {
        assertThat(readsAmong(500, 11 * MILLI, receiptOf(8, 59_000_000))).isZero();
    }

    private static Receipts receiptOf(long writer, long sequence) {
        return new Receipts(Map.of(writer, new Receipt(sequence, OptionalLong.of(0))), 0);
    }

    /** Each write takes 10 ms. */
    private static int readsAmong(int writes, long gap, Receipts receipts) {
        Streak streak = Streak.none(0);
        int reads = 0;
        for (int i = 0; i < writes; i++) {
            long start = i * (10 * MILLI + gap);
            reads += streak.givesWay(CHANGE, receipts, start) ? 1 : 0;
            streak = streak.after(start, start + 10 * MILLI);
        }
        return reads;
    }
}
