package io.counters.core.sharded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.counters.ShardedCounterOptions;
import io.counters.spi.Cell;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class HeadTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    private static final ShardedCounterOptions PERMANENT = ShardedCounterOptions.defaults();
    private static final ShardedCounterOptions HOURLY = PERMANENT.withExpireAfterCreate(Duration.ofHours(1));

    @Test
    void anExpiringHeadLacksTheAttributeWithoutWhichTheFirstReleaseRejectsIt() {
        assertThat(cell(PERMANENT).attributes()).containsEntry("ring", "16");
        assertThat(cell(HOURLY).attributes()).doesNotContainKey("ring");
        assertThat(Head.of(cell(HOURLY)).ring()).isEqualTo(16);
    }

    @Test
    void theLifetimeOutlastsTheOtherSettings() {
        Duration minute = Duration.ofMinutes(1);
        Head head = Head.of(cell(
                HOURLY.withShards(2).withMaxShards(8).withCacheMaxAge(minute).withKeyRetention(minute)));

        assertThat(head.hasExpired(NOW.plusSeconds(3_600).minusMillis(1))).isFalse();
        assertThat(head.hasExpired(NOW.plusSeconds(3_600))).isTrue();
        assertThat(Head.of(cell(PERMANENT)).hasExpired(Instant.MAX)).isFalse();
    }

    @Test
    void aLifetimeOfNothingIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PERMANENT.withExpireAfterCreate(Duration.ZERO))
                .withMessageContaining("The expiry must be from 1 ms");
    }

    private static Cell cell(ShardedCounterOptions options) {
        return Head.blank("ns/sharded/-/n", options, NOW).withNewEpoch();
    }
}
