package io.counters.core.cleanup;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.core.cleanup.Progress.Place;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgressTest {
    private static final Instant FIRST = Instant.ofEpochMilli(1_000);
    private static final Instant SECOND = Instant.ofEpochMilli(2_000);
    private static final Set<String> SCANS = Set.of("long", "marks");

    private final Progress start = Progress.NONE.of(List.of("long", "marks"));

    @ParameterizedTest
    @ValueSource(strings = {"", "a b,c", "ns/long/-/größe\0", "%2C+\n"})
    void anyCursorSurvivesItsText(String cursor) {
        Progress progress =
                start.with(new Place("long", Optional.of(cursor), 7, true, 3)).stepped(SCANS, FIRST);

        assertThat(Progress.parse(progress.text())).isEqualTo(progress);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-", "soon -", "- - long", "- - long,many,open,0", "- - long,0,open,0,%"})
    void aDamagedTextStartsOver(String text) {
        assertThat(Progress.parse(text)).isEqualTo(Progress.NONE);
    }

    @Test
    void aPassEndsWhenEveryScanHasReachedItsEndSinceTheLast() {
        Progress one = finish(finish(start, "marks", FIRST), "marks", FIRST);
        assertThat(one.lastPass()).isEmpty();

        Progress both = finish(one, "long", FIRST);
        assertThat(both.lastPass()).contains(FIRST);

        assertThat(finish(both, "long", SECOND).lastPass()).contains(FIRST);
        assertThat(finish(both, "long", SECOND).lastStep()).contains(SECOND);
    }

    @Test
    void aHolderKeepsEveryPlaceAndAddsThoseThatItLacks() {
        Place marks = Place.start("marks").movedTo(Optional.of("here"));

        assertThat(start.with(marks).of(List.of("marks", "latch")).places())
                .containsExactly(Place.start("latch"), Place.start("long"), marks);
    }

    @Test
    void aScanThatKeepsStallingStartsOverEverMoreRarelyUntilItReachesItsEnd() {
        Place place = Place.start("long");
        List<Integer> restarts = new ArrayList<>();
        for (int stall = 1; stall <= 20; stall++) {
            place = place.movedTo(Optional.of("here")).stalled();
            if (place.cursor().isEmpty()) {
                restarts.add(stall);
            }
        }

        assertThat(restarts).containsExactly(4, 8, 16);
        assertThat(place.movedTo(Optional.empty()).stalls()).isZero();
    }

    private static Progress finish(Progress progress, String scan, Instant now) {
        return progress.with(progress.place(scan).movedTo(Optional.empty())).stepped(SCANS, now);
    }
}
