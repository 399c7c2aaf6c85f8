package io.counters.core.cleanup;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.core.cleanup.Progress.Place;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgressTest {
    private static final Instant FIRST = Instant.ofEpochMilli(1_000);
    private static final Instant SECOND = Instant.ofEpochMilli(2_000);

    private final Progress start = Progress.NONE.of(List.of("long", "marks"));

    @ParameterizedTest
    @ValueSource(strings = {"", "a b,c", "ns/long/-/größe\0", "%2C+\n"})
    void anyCursorSurvivesItsText(String cursor) {
        Progress progress =
                start.with(new Place("long", Optional.of(cursor), 7, true)).stepped(FIRST);

        assertThat(Progress.parse(progress.text())).isEqualTo(progress);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-", "soon -", "- - long", "- - long,many,open", "- - long,0,open,%"})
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
    void aHolderKeepsThePlacesOfTheScansThatItKnows() {
        Place marks = Place.start("marks").movedTo(Optional.of("here"));

        assertThat(start.with(marks).of(List.of("marks", "latch")).places())
                .containsExactly(Place.start("latch"), marks);
    }

    private static Progress finish(Progress progress, String scan, Instant now) {
        return progress.with(progress.place(scan).movedTo(Optional.empty())).stepped(now);
    }
}
