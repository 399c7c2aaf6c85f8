package io.counters.core.cleanup;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.core.cleanup.Progress.Place;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PaceTest {
    private static final long INTERVAL = 5_000_000;

    /** Elapsed time has no fixed origin. */
    private static final long START = -2 * INTERVAL;

    private final Pace pace = new Pace(new Timing(INTERVAL), START);
    private final Place longs = Place.start("long").movedTo(Optional.of("here"));
    private final Place marks = Place.start("marks").movedTo(Optional.of("there"));

    @Test
    void readsThatFindNothingHoldUpEveryScanThatHasNoCredit() {
        pace.pay(longs, 1_000, 0, START);

        assertThat(pace.untilStep(longs, START)).isEqualTo(INTERVAL / 5);
        assertThat(pace.untilStep(marks, START)).isEqualTo(INTERVAL / 5);
        assertThat(pace.untilStep(marks.withCredit(1), START)).isZero();
    }

    @Test
    void removalsPayForTheirOwnScansReads() {
        Place paid = pace.pay(marks, 1_000, 100, START);

        assertThat(paid.credit()).isEqualTo(600);
        assertThat(pace.untilStep(longs, START)).isZero();
        assertThat(pace.pay(paid, 1_600, 0, START).credit()).isZero();
        assertThat(pace.untilStep(longs, START)).isEqualTo(INTERVAL / 5);
    }

    @Test
    void idleTimeIsNotSavedUp() {
        long later = START + 100 * INTERVAL;
        pace.pay(longs, 1_000, 0, later);

        assertThat(pace.untilStep(longs, later)).isEqualTo(INTERVAL / 5);
    }

    @Test
    void aScanStartsOverOnceAnIntervalWhateverItsCredit() {
        pace.starts("long", START);

        assertThat(pace.untilStep(Place.start("long").withCredit(9_999), START + 1))
                .isEqualTo(INTERVAL - 1);
    }

    @Test
    void itTakesMoreAtOnceWhileTheWorkDoesNotRunOut() {
        assertThat(LongStream.range(0, 7).map(intervals -> pace.width(START + intervals * INTERVAL)))
                .containsExactly(1L, 1L, 2L, 4L, 8L, 16L, 16L);
        pace.rests();
        assertThat(pace.width(START + 8 * INTERVAL)).isOne();
    }

    @Test
    void itWorksAFifthOfTheTimeUntilItFallsBehind() {
        assertThat(pace.restAfter(10, START)).isEqualTo(40);
        assertThat(pace.restAfter(10, START + INTERVAL)).isEqualTo(10);
        pace.rests();
        assertThat(pace.restAfter(10, START + 2 * INTERVAL)).isEqualTo(40);
    }
}
