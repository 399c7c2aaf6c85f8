package io.counters.core.stock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.StockLevel;
import io.counters.StoreRejectedException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private static final long NOW = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();
    private static final long LONGEST = Duration.ofDays(30).toMillis();

    private final SplittableRandom random = new SplittableRandom(1);
    private final Ledger ledger = Ledger.parse(1_000_000, "0", Ledger.NO_HOLDS);

    /** Each order of magnitude is as likely as any other. */
    private long anyDuration() {
        return (long) Math.pow((double) LONGEST, random.nextDouble());
    }

    private int entries() {
        return ledger.holdsText().split("_", -1).length - 1;
    }

    @Test
    void aLapseTimeIsNeverEarlyAndLateByLessThanASixteenthOr100Milliseconds() {
        for (int i = 0; i < 10_000; i++) {
            long now = NOW + random.nextLong(LONGEST);
            long duration = anyDuration();

            assertThat(ledger.lapseTime(now, duration) - now - duration)
                    .isBetween(0L, Math.max(100, duration / 16) - 1);
        }
    }

    @Test
    void holdsOfOneDurationShareAtMost33Entries() {
        // The longest duration that has steps of 2,048 ms.
        long duration = 65_535;
        for (long now = NOW; now < NOW + 3 * duration; now += 100) {
            ledger.lapseDue(now);
            ledger.hold(ledger.lapseTime(now, duration), 1);
            assertThat(entries()).isLessThanOrEqualTo(33);
        }
    }

    @Test
    void holdsOfEveryDurationShareFewerThan400Entries() {
        for (int i = 0; i < 100_000; i++) {
            ledger.hold(ledger.lapseTime(NOW, anyDuration()), 1);
        }

        assertThat(entries()).isBetween(350, 399);
    }

    @Test
    void theWatermarkStopsAtTheLastLapseAndKeepsASlowClocksHoldsAboveIt() {
        Ledger stock = Ledger.parse(1, "2", "64_128.3_128.4_768.5");
        assertThat(stock.holdsText()).isEqualTo("64_128.3_128.4_768.5");

        stock.lapseDue(127);
        assertThat(stock.holdsChanged()).isFalse();
        stock.lapseDue(1023);

        assertThat(stock.holdsText()).isEqualTo("256_1024.5");
        assertThat(stock.lapseTime(0, 1)).isEqualTo(320);
        assertThat(stock.level())
                .extracting(StockLevel::available, StockLevel::held, StockLevel::confirmed)
                .containsExactly(8L, 5L, 2L);
    }

    @Test
    void anEntryGoesWithItsLastAmount() {
        Ledger stock = Ledger.parse(0, "0", "0_64.5");

        stock.confirm(64, 2);
        assertThat(stock.holdsText()).isEqualTo("0_64.3");
        stock.release(64, 3);

        assertThat(stock.holdsText()).isEqualTo(Ledger.NO_HOLDS);
        assertThat(stock.level().nextLapseAt()).isEmpty();
        assertThat(List.of(stock.available(), stock.confirmed())).containsExactly(3L, 2L);
    }

    @Test
    void whatNoRuleCouldHaveWrittenIsDamage() {
        String most = Long.toString(Long.MAX_VALUE);
        for (String holds :
                List.of("", "x", "-1", most, "0_", "0_64", "0_64.0", "64_64.1", "0_128.1_0.1", "0_64." + most)) {
            assertThatThrownBy(() -> Ledger.parse(1, "0", holds)).as(holds).isInstanceOf(StoreRejectedException.class);
        }
        assertThatThrownBy(() -> Ledger.parse(-1, "0", "0")).isInstanceOf(StoreRejectedException.class);
        assertThatThrownBy(() -> Ledger.parse(1, most, "0")).isInstanceOf(StoreRejectedException.class);
    }
}
