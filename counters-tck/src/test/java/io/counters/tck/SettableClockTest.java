package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SettableClockTest {
    @Test
    void itStandsStillUntilItIsMovedEitherWay() {
        SettableClock clock = SettableClock.startingAt(Instant.EPOCH);

        assertThat(clock.millis()).isZero();
        clock.advance(Duration.ofSeconds(5));
        clock.advance(Duration.ofSeconds(-2));
        assertThat(clock.millis()).isEqualTo(3_000);
        clock.set(Instant.ofEpochMilli(7));
        assertThat(clock.millis()).isEqualTo(7);
    }

    @Test
    void itCanStartAtThePresentMillisecond() {
        long before = System.currentTimeMillis();
        Instant start = SettableClock.startingNow().instant();

        assertThat(start.toEpochMilli()).isBetween(before, System.currentTimeMillis());
        assertThat(start).isEqualTo(Instant.ofEpochMilli(start.toEpochMilli()));
    }

    @Test
    void aViewInAnotherZoneMovesWithIt() {
        SettableClock clock = SettableClock.startingAt(Instant.EPOCH);
        Clock view = clock.withZone(ZoneOffset.ofHours(9));

        clock.advance(Duration.ofMillis(1));

        assertThat(view.millis()).isEqualTo(1);
        assertThat(List.of(clock.getZone(), view.getZone())).containsExactly(ZoneOffset.UTC, ZoneOffset.ofHours(9));
    }

    @Test
    void concurrentMovesAllCount() {
        SettableClock clock = SettableClock.startingAt(Instant.EPOCH);

        IntStream.range(0, 10_000).parallel().forEach(i -> clock.advance(Duration.ofMillis(1)));

        assertThat(clock.millis()).isEqualTo(10_000);
    }
}
