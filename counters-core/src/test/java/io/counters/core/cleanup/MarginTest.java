package io.counters.core.cleanup;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MarginTest {
    private final Margin margin = new Margin(Duration.ofNanos(100));

    @Test
    void itIsHalfTheIntervalButNeverBefore1970() {
        assertThat(margin.before(Instant.ofEpochSecond(1, 100))).isEqualTo(Instant.ofEpochSecond(1));
        assertThat(margin.before(Instant.EPOCH)).isEqualTo(Instant.EPOCH);
    }

    @Test
    void eachIncarnationWaitsFromItsOwnFirstSighting() {
        assertThat(margin.hasStayedOrphaned("key", 1, 0)).isFalse();
        assertThat(margin.hasStayedOrphaned("key", 1, 99)).isFalse();
        assertThat(margin.hasStayedOrphaned("key", 1, 100)).isTrue();
        assertThat(margin.hasStayedOrphaned("key", 2, 100)).isFalse();
    }

    @Test
    void moreOrphansThanItCanRememberGoInTurns() {
        assertThat(ripe(0, 0)).isZero();
        assertThat(ripe(0, 100)).isEqualTo(20_000);

        assertThat(ripe(20_000, 200)).isEqualTo(10_000);
    }

    @Test
    void sightingsThatNobodyCameBackToMakeRoom() {
        assertThat(ripe(0, 0)).isZero();

        assertThat(ripe(20_000, 1_000)).isZero();
        assertThat(ripe(20_000, 1_100)).isEqualTo(10_000);
    }

    private long ripe(int from, long nanoTime) {
        return IntStream.range(from, 30_000)
                .filter(epoch -> margin.hasStayedOrphaned("key", epoch, nanoTime))
                .count();
    }
}
