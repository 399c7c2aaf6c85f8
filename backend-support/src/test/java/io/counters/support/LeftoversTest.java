package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import io.counters.spi.Reclaimed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class LeftoversTest {
    private final StoreUnavailableException outage = new StoreUnavailableException("down");

    private final Deadline ample = Deadline.after(Duration.ofDays(1));
    private final List<Optional<String>> cursors = new ArrayList<>();

    @Test
    void pagesAreRemovedUntilTheLast() {
        assertThat(Leftovers.remove(true, this::ofThreePages, ample)).isTrue();
        assertThat(cursors).containsExactly(Optional.empty(), Optional.of("1"), Optional.of("2"));
    }

    @Test
    void withNoTimeLeftTheRestIsForAnotherCall() {
        assertThat(Leftovers.remove(true, this::ofThreePages, Deadline.after(Duration.ZERO)))
                .isFalse();
        assertThat(cursors).hasSize(1);
    }

    @Test
    void aFailureIsThrownOnlyIfNothingWasWritten() {
        assertThatThrownBy(() -> Leftovers.remove(false, failingAfter(0), ample))
                .isSameAs(outage);
        assertThat(Leftovers.remove(true, failingAfter(0), ample)).isFalse();
        assertThat(Leftovers.remove(false, failingAfter(1), ample)).isFalse();
    }

    @Test
    void aFirstPageThatTimesOutIsAFailureSoThatTheNextAttemptGetsLonger() {
        assertThatThrownBy(() -> Leftovers.remove(
                        false,
                        cursor -> {
                            throw outage;
                        },
                        Deadline.after(Duration.ZERO)))
                .isSameAs(outage);
    }

    @Test
    void aStepTakesAllItsPartsUnlessOneGivesACursorOrTimeIsShort() {
        assertThat(reclaim(ample, "1", "2")).isEqualTo(new Reclaimed(3, Optional.of("end")));
        assertThat(reclaim(ample, "1", "more", "2")).isEqualTo(new Reclaimed(6, Optional.of("within")));
        assertThat(reclaim(Deadline.after(Duration.ZERO), "0", "2")).isEqualTo(new Reclaimed(0, Optional.of("at 2")));
    }

    @Test
    void aStepThatHasRemovedSomethingEndsBeforeAPartThatIsTurnedAway() {
        assertThat(reclaim(ample, "1", "down", "2")).isEqualTo(new Reclaimed(1, Optional.of("at down")));
        assertThatThrownBy(() -> reclaim(ample, "0", "down", "2")).isSameAs(outage);
    }

    private Reclaimed reclaim(Deadline deadline, String... parts) {
        return Leftovers.reclaim(
                List.of(parts),
                part -> switch (part) {
                    case "down" -> throw outage;
                    case "more" -> new Reclaimed(5, Optional.of("within"));
                    default -> new Reclaimed(Long.parseLong(part), Optional.empty());
                },
                part -> Optional.of("at " + part),
                Optional.of("end"),
                deadline);
    }

    private Reclaimed ofThreePages(Optional<String> cursor) {
        cursors.add(cursor);
        return new Reclaimed(
                10, Optional.of(cursors.size()).filter(page -> page < 3).map(String::valueOf));
    }

    private Function<Optional<String>, Reclaimed> failingAfter(int removed) {
        return cursor -> {
            if (cursor.isPresent()) {
                throw outage;
            }
            return new Reclaimed(removed, Optional.of("next"));
        };
    }
}
