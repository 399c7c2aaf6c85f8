package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Mark;
import io.counters.spi.ReclaimScope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ReclaimRulesTest {
    private static final Instant NOW = Instant.ofEpochSecond(1_000);
    private static final long EPOCH = 7;

    private final List<DamagedRecord> damaged = new ArrayList<>();

    @Test
    void aLivingCellLosesOnlyItsExpiredMarks() {
        ReclaimRules rules = rules(ReclaimScope.ALL);

        assertThat(rules.isDead("live", EPOCH, until(NOW), NOW)).isTrue();
        assertThat(rules.isDead("live", EPOCH, until(NOW.plusMillis(1)), NOW)).isFalse();
    }

    @Test
    void whatHasOutlivedItsCellGoesThoughUnexpired() {
        ReclaimRules rules = rules(ReclaimScope.ALL);

        assertThat(rules.isDead("gone", EPOCH, until(Instant.MAX), NOW)).isTrue();
        assertThat(rules.isDead("live", EPOCH - 1, until(Instant.MAX), NOW)).isTrue();
    }

    @Test
    void aDamagedCellIsReportedOnceAndKeepsEverything() {
        ReclaimRules rules = rules(ReclaimScope.ALL);

        assertThat(damaged).extracting(DamagedRecord::key).containsExactly("bad");
        assertThat(rules.covers("bad")).isFalse();
        assertThat(rules.isDead("bad", EPOCH, until(NOW), NOW)).isFalse();
    }

    @Test
    void nothingGoesOfAKeyThatIsOutOfScopeOrWasNotRead() {
        ReclaimRules rules = rules((key, cell) -> false);

        assertThat(rules.isDead("live", EPOCH, until(NOW), NOW)).isFalse();
        assertThat(rules.isDead("gone", EPOCH, until(NOW), NOW)).isFalse();
        assertThat(rules(ReclaimScope.ALL).isDead("unread", EPOCH, until(NOW), NOW))
                .isFalse();
    }

    @Test
    void anOrphanWaitsForTheScopeWhichHearsOfNothingElse() {
        List<String> asked = new ArrayList<>();
        ReclaimRules rules = rules(new ReclaimScope() {
            @Override
            public boolean covers(String key, Optional<Cell> cell) {
                return true;
            }

            @Override
            public boolean coversLeftovers(String key, long epoch) {
                asked.add(key);
                return false;
            }
        });

        assertThat(List.of("gone", "live", "bad"))
                .filteredOn(key -> rules.isDead(key, EPOCH, until(NOW), NOW))
                .containsExactly("live");
        assertThat(asked).containsExactly("gone");
    }

    private ReclaimRules rules(ReclaimScope scope) {
        Function<String, Optional<Cell>> decoder = key -> switch (key) {
            case "live" -> Optional.of(new Cell(key, EPOCH, 0, Map.of(), NOW, NOW, Optional.empty()));
            case "gone" -> Optional.empty();
            default -> throw Damage.rejection("it has no epoch");
        };
        return new ReclaimRules(List.of("bad", "live", "gone", "bad"), decoder, scope, damaged::add);
    }

    private static Mark until(Instant expiry) {
        return new Mark("m", 1, OptionalLong.empty(), Optional.of(expiry));
    }
}
