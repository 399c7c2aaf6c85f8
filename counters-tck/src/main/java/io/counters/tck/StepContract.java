package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import io.counters.spi.Outcome;
import io.counters.spi.Receipt;
import io.counters.spi.Receipts;
import io.counters.spi.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random changes, sent to the store and to {@link CellRecord#step}, which must agree. */
abstract class StepContract extends StoreSubject {
    private static final List<String> MARKS = numbered("m", 12);
    private static final long[] EDGES = {Long.MIN_VALUE, Long.MAX_VALUE, 1L << 62, -(1L << 62), (1L << 53) + 1};
    private static final Duration RECEIPTS_LAST = Duration.ofMinutes(10);

    private final List<Writer> writers =
            Stream.generate(() -> new Writer(clock)).limit(3).toList();
    private final List<Change> sent = new ArrayList<>();
    private final Map<String, Mark> marks = new HashMap<>();
    private final Map<Long, Receipt> receipts = new HashMap<>();

    StepContract(SharedStores stores) {
        super(stores);
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void theStoreAnswersAsThePureStepDoes(long seed) {
        Random random = new Random(seed);
        // Expiries only seconds ahead of this clock must be far ahead of the store's.
        clock.advance(Duration.ofDays(1));
        Cell cell = create("a", 0);
        for (int i = 0; i < 100; i++) {
            clock.advance(
                    random.nextInt(40) == 0 ? RECEIPTS_LAST.plusSeconds(1) : Duration.ofMillis(random.nextInt(1_000)));
            Change change = next(random, cell);
            Outcome outcome = store(random.nextInt(2)).apply(change);
            if (outcome instanceof Outcome.Forgotten
                    && change.time().isBefore(clock.instant().minus(RECEIPTS_LAST))) {
                continue;
            }
            CellRecord.Step step = new CellRecord(cell, new Receipts(receipts, 0)).step(change, marksOf(change));
            assertThat(comparable(outcome))
                    .as("step %d: %s on %s", i, change, cell)
                    .isEqualTo(comparable(step.outcome()));
            if (step instanceof CellRecord.Write write) {
                cell = write.next().cell();
                // A store picks its own moment to prune, so the model never does.
                receipts.putAll(write.next().receipts().byWriter());
                write.marks().forEach(mark -> marks.put(mark.name(), mark));
            }
            if (i % 10 == 9) {
                assertThat(other().snapshot(cell.key(), MARKS).map(this::live))
                        .as("after step %d", i)
                        .contains(live(new Snapshot(cell, marks)));
            }
        }
    }

    private Change next(Random random, Cell cell) {
        if (sent.isEmpty() || random.nextInt(4) > 0) {
            sent.add(fresh(random, random.nextInt(30) == 0 ? newCell("a", 0).withNewEpoch() : cell));
            Change change = sent.get(sent.size() - 1);
            return random.nextInt(12) == 0 ? change.asFence() : change;
        }
        Change again = sent.get(sent.size() - 1 - random.nextInt(Math.min(sent.size(), 6)));
        return random.nextInt(4) == 0 ? again.asFence() : again;
    }

    private Change fresh(Random random, Cell cell) {
        boolean assigns = random.nextInt(6) == 0;
        long amount = random.nextInt(8) == 0 ? EDGES[random.nextInt(EDGES.length)] : random.nextInt(11) - 5;
        long low = assigns ? Long.MIN_VALUE : Writer.lowestFor(amount);
        long high = assigns ? Long.MAX_VALUE : Writer.highestFor(amount);
        long near = cell.value() + random.nextInt(3) - 1;
        if (near >= low && near <= high) {
            low = random.nextInt(4) == 0 ? near : low;
            high = random.nextInt(4) == 0 ? near : high;
        }
        Set<String> absent = new HashSet<>();
        List<Mark> written = new ArrayList<>();
        for (int i = random.nextInt(3); i > 0; i--) {
            String name = MARKS.get(random.nextInt(MARKS.size()));
            if (absent.add(name) && random.nextInt(4) > 0) {
                OptionalLong result = random.nextBoolean() ? OptionalLong.of(amount) : OptionalLong.empty();
                written.add(new Mark(
                        name, amount, result, sometimes(random, 90, Duration.ofMillis(1 + random.nextInt(8_000)))));
            }
        }
        Map<String, String> expected = random.nextInt(6) == 0 ? Map.of("s", "x".repeat(random.nextInt(3))) : Map.of();
        Map<String, String> set = random.nextInt(6) == 0
                ? Map.of(random.nextBoolean() ? "s" : "t", "x".repeat(1 + random.nextInt(2)))
                : Map.of();
        Optional<Instant> expiry = sometimes(random, 10, Duration.ofHours(5 + random.nextInt(5)));
        return writers.get(random.nextInt(writers.size()))
                .change(
                        cell,
                        new Condition(low, high, expected, absent),
                        new Effect(assigns, amount, set, written, expiry));
    }

    private Optional<Instant> sometimes(Random random, int percent, Duration ahead) {
        return random.nextInt(100) < percent ? Optional.of(in(ahead)) : Optional.empty();
    }

    private Map<String, Mark> marksOf(Change change) {
        Map<String, Mark> named = new HashMap<>(marks);
        named.keySet().retainAll(change.condition().absentMarks());
        return named;
    }

    /** Leaves out what the contract leaves open: the sequence that Forgotten names, and expired marks. */
    private Outcome comparable(Outcome outcome) {
        if (outcome instanceof Outcome.Refused refused) {
            return new Outcome.Refused(live(refused.found()));
        }
        return outcome instanceof Outcome.Forgotten ? new Outcome.Forgotten(0) : outcome;
    }

    private Snapshot live(Snapshot snapshot) {
        Map<String, Mark> live = new HashMap<>(snapshot.marks());
        live.values().removeIf(mark -> mark.isExpired(clock.instant()));
        return new Snapshot(snapshot.cell(), live);
    }
}
