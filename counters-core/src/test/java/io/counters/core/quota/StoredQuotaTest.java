package io.counters.core.quota;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.QuotaDescription;
import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.StoredFormat;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Records as the manual lays them out, read 1,000 seconds after 1970. */
class StoredQuotaTest {
    private static final Instant NOW = Instant.ofEpochSecond(1_000);

    @ParameterizedTest
    @CsvSource(textBlock = """
            7,             plan=10 window PT1M PT10M&until=1020000,                   7,  3,  1020000
            7,             plan=10 window PT1M PT10M&until=1000000,                   0,  10,
            12,            plan=10 day Europe/Berlin PT1H&until=82800000,             12, 0,  82800000
            -5,            plan=10 month Z PT10M&until=2678400000,                    0,  10,
            1012000000001, plan=10 bucket PT1M PT10M&token=6000000000&since=0,        3,  7,  1012001
            1012000000000, plan=10 bucket PT1M PT10M&token=6000000000&since=1006000,  1,  9,  1012000
            0,             plan=10 bucket PT1M PT10M&token=6000000000&since=0,        0,  10,
            """)
    void aRecordKeepsItsMeaning(long value, String attributes, long used, long remaining, Long fullAt) {
        Cell cell = cell(value, attributes);

        QuotaDescription described = Usage.of(cell, NOW);

        assertThat(described.value()).isEqualTo(used);
        assertThat(described.remaining()).isEqualTo(remaining);
        assertThat(described.fullAt()).isEqualTo(Optional.ofNullable(fullAt).map(Instant::ofEpochMilli));
        assertThat(QuotaPlan.of(described.options()).text()).isEqualTo(cell.attribute("plan"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "until=1",
                "plan=10 week Z PT10M&until=1",
                "plan=10 window PT1M PT10M&until=soon",
                "plan=10 window PT1M PT10M&token=1&since=0",
                "plan=10 bucket PT1M PT10M&token=0&since=0",
                "plan=10 bucket PT1M PT10M&token=1"
            })
    void aDamagedRecordIsRejected(String attributes) {
        assertThatThrownBy(() -> Usage.of(cell(0, attributes), NOW)).isInstanceOf(StoreRejectedException.class);
    }

    private static Cell cell(long value, String attributes) {
        return new Cell("ns/quota/-/q", 1, value, StoredFormat.parseFields(attributes), NOW, NOW, Optional.empty());
    }
}
