package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.DamagedRecord;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DamageTest {
    @Test
    void whateverADecoderThrowsIsARejectionThatNamesThePlace() {
        assertThatThrownBy(() -> number("x"))
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageStartingWith("row \"x\": a record is damaged")
                .hasRootCauseInstanceOf(NumberFormatException.class);
    }

    @Test
    void aScanReportsWhatItCannotReadAndGoesOn() {
        List<DamagedRecord> damaged = new ArrayList<>();

        assertThat(Damage.readable(List.of("1", "x", "3"), row -> "key " + row, damaged::add, DamageTest::number))
                .containsExactly(1L, 3L);
        assertThat(damaged).extracting(DamagedRecord::key).containsExactly("key x");
    }

    @Test
    void aFailureOfTheStoreIsNotBlamedOnARecord() {
        var outage = new StoreUnavailableException("down");
        List<DamagedRecord> damaged = new ArrayList<>();

        assertThatThrownBy(() -> Damage.passOver(() -> "key", damaged::add, () -> {
                    throw outage;
                }))
                .isSameAs(outage);
        assertThat(damaged).isEmpty();
    }

    @Test
    void textFromAStoreCannotBreakALineOrEndItsQuotes() {
        assertThat(Damage.quoted("a\n\"'\\$1")).isEqualTo("\"a\\u000a\\u0022'\\u005c$1\"");
        assertThat(Damage.quoted("it's \"", '\'')).isEqualTo("'it\\u0027s \"'");
        assertThat(StoreFailures.oneLine(" a\r\n\tb\033c ")).isEqualTo("a b c");
    }

    private static long number(String row) {
        return Damage.named(() -> "row " + Damage.quoted(row), () -> Long.parseLong(row));
    }
}
