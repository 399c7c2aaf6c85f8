package io.counters.redis;

import static io.counters.redis.Fixtures.LAYOUT;
import static io.counters.redis.Fixtures.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.StoreRejectedException;
import io.counters.redis.Fixtures.Kind;
import io.counters.servers.RedisServer;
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
import io.counters.spi.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the script to {@link CellRecord#step} where the conformance suite leaves a store free, or tries few numbers. */
class StepScriptTest {
    private final Random random = new Random(1);
    private final Map<String, Mark> marks = new HashMap<>();
    private CellRecord model;

    @ParameterizedTest
    @EnumSource
    void onlyChangesThatCanBeWatchedArePublished(Kind kind) {
        try (Store store = Fixtures.open(kind.server().uri())) {
            assertThat(publishedInALife(kind, store, "n/new-kind/-/")).isZero();
            assertThat(store.watch("n/new-kind/-/a", () -> {})).isEmpty();
            assertThat(publishedInALife(kind, store, "n/latch/-/")).isEqualTo(5);
        }
    }

    /** The third add is the first that the short script takes. */
    private static long publishedInALife(Kind kind, Store store, String prefix) {
        long before = Fixtures.statistic(kind.server(), 0, "cmdstat_spublish:calls=");
        Cell cell = store.create(Fixtures.newCell(prefix + Fixtures.unique()), soon());
        for (int i = 0; i < 3; i++) {
            assertThat(store.apply(Fixtures.add(cell), soon())).isEqualTo(new Outcome.Applied(i));
        }
        store.remove(cell.key(), cell.epoch(), soon());
        return Fixtures.statistic(kind.server(), 0, "cmdstat_spublish:calls=") - before;
    }

    @ParameterizedTest
    @EnumSource
    void sumsAndComparisonsAreExactInAll64Bits(Kind kind) {
        try (Store store = Fixtures.open(kind.server().uri())) {
            model = new CellRecord(Fixtures.createCell(store), Receipts.NONE);
            Instant now = Fixtures.now();
            for (int i = 1; i <= 3_000; i++) {
                long value = model.cell().value();
                long low = random.nextInt(4) == 0 ? value + random.nextInt(3) - 1 : Long.MIN_VALUE;
                long high = random.nextInt(8) == 0 ? awkwardNumber() : Long.MAX_VALUE;
                Mark mark = new Mark("m" + i, awkwardNumber(), OptionalLong.of(awkwardNumber()), Optional.empty());
                long amount = random.nextInt(4) == 0 ? awkwardNumber() - value : awkwardNumber();
                step(
                        store,
                        change(
                                7,
                                Long.MAX_VALUE - 5_000 + i,
                                now,
                                new Condition(low, high, Map.of(), Set.of(mark.name())),
                                new Effect(random.nextInt(4) == 0, amount, Map.of(), List.of(mark), Optional.empty())));

                assertThat(store.snapshot(model.cell().key(), Set.of(mark.name()), soon()))
                        .contains(new Snapshot(model.cell(), marksNamed(Set.of(mark.name()))));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void receiptsArePrunedExactlyAsThePureStepPrunesThem(Kind kind) {
        try (Store store = Fixtures.open(kind.server().uri())) {
            model = new CellRecord(Fixtures.createCell(store), Receipts.NONE);
            List<Change> sent = new ArrayList<>();
            Instant now = Fixtures.now();
            int most = 0;
            for (int i = 1; i <= 1_100; i++) {
                // First so many writers that their number prunes them, and then so slowly that their age does.
                now = now.plusMillis(i < 900 ? random.nextInt(3) : random.nextInt(20_000));
                long sequence = (now.toEpochMilli() - random.nextInt(50)) * 1_000;
                Effect effect = new Effect(false, 1, Map.of(), List.of(), Optional.empty());
                sent.add(change(random.nextInt(5_000), sequence, now, Condition.NONE, effect));
                Change change = sent.get(random.nextInt(8) == 0 ? random.nextInt(i) : i - 1);
                step(store, random.nextInt(10) == 0 ? change.asFence() : change);
                most = Math.max(most, model.receipts().byWriter().size());
                if (i % 25 == 0) {
                    assertThat(storedReceipts(kind.server()))
                            .as("after step %d", i)
                            .isEqualTo(model.receipts());
                }
            }
            assertThat(most).isEqualTo(500);
            assertThat(model.receipts().byWriter()).hasSizeLessThan(100);
        }
    }

    /** One writer with today's times and sequences, so that most of these take the short way of plain.lua. */
    @ParameterizedTest
    @EnumSource
    void plainAddsOfAKnownWriterGiveWhatThePureStepGives(Kind kind) {
        try (Store store = Fixtures.open(kind.server().uri())) {
            Instant now = Fixtures.now();
            model = new CellRecord(Fixtures.createCell(store), Receipts.NONE);
            String key = model.cell().key();
            long sequence = now.toEpochMilli() * 1_000;
            Effect expiry = new Effect(false, 0, Map.of(), List.of(), Optional.of(now.plusMillis(950)));
            for (int i = 1; i <= 1_000; i++) {
                long value = model.cell().value();
                long low = random.nextInt(6) == 0 ? value + random.nextInt(3) - 1 : Long.MIN_VALUE;
                long high = random.nextInt(6) == 0 ? value + random.nextInt(3) - 1 : Long.MAX_VALUE;
                long target = random.nextInt(8) == 0 ? awkwardNumber() / 4 : random.nextInt(41) - 20;
                Effect add = new Effect(false, target - value, Map.of(), List.of(), Optional.empty());
                sequence += i == 500 ? 1_000 : random.nextInt(6) - 1;
                Change change = change(
                        7,
                        sequence,
                        now.plusMillis(i - random.nextInt(4)),
                        i == 500 ? Condition.NONE : new Condition(low, high, Map.of(), Set.of()),
                        i == 500 ? expiry : add);
                step(store, i != 500 && random.nextInt(20) == 0 ? change.asFence() : change);

                assertThat(store.read(Set.of(key), soon())).containsEntry(key, model.cell());
            }
            assertThat(storedReceipts(kind.server())).isEqualTo(model.receipts());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"format", "value", "created", "updated", "expires", "floor", "attributes", "writer.7"})
    void aPlainAddOfAKnownWriterLeavesADamagedCellAsItIs(String field) {
        RedisServer server = Kind.REDIS.server();
        try (Store store = Fixtures.open(server.uri())) {
            model = new CellRecord(Fixtures.createCell(store), Receipts.NONE);
            Instant now = Fixtures.now();
            long sequence = now.toEpochMilli() * 1_000;
            Effect add = new Effect(false, 1, Map.of(), List.of(), Optional.empty());
            step(store, change(7, sequence, now, Condition.NONE, add));
            step(store, change(7, sequence + 1, now, Condition.NONE, add));
            String hash = LAYOUT.cellKey(model.cell().key());
            server.command("HSET", hash, field, "999999999999x");
            List<String> damaged = server.command("HGETALL", hash);

            assertThatThrownBy(() -> store.apply(change(7, sequence + 2, now, Condition.NONE, add), soon()))
                    .isInstanceOf(StoreRejectedException.class);
            assertThat(server.command("HGETALL", hash)).isEqualTo(damaged);
        }
    }

    /** Numbers of every length, many of them next to a power of 2 or of 10. */
    private long awkwardNumber() {
        long sign = random.nextBoolean() ? 1 : -1;
        return switch (random.nextInt(3)) {
            case 0 -> random.nextLong() >> random.nextInt(64);
            case 1 -> sign * (1L << random.nextInt(64)) + random.nextInt(3) - 1;
            default -> sign * Long.parseLong("1" + "0".repeat(random.nextInt(19))) + random.nextInt(3) - 1;
        };
    }

    private Change change(long writer, long sequence, Instant time, Condition condition, Effect effect) {
        Cell cell = model.cell();
        return new Change(cell.key(), cell.epoch(), writer, sequence, time, condition, effect, false);
    }

    private void step(Store store, Change change) {
        CellRecord.Step step = model.step(change, marksNamed(change.condition().absentMarks()));
        assertThat(store.apply(change, soon()))
                .as("%s on %s", change, model.cell())
                .isEqualTo(step.outcome());
        if (step instanceof CellRecord.Write write) {
            model = write.next();
            write.marks().forEach(mark -> marks.put(mark.name(), mark));
        }
    }

    private Map<String, Mark> marksNamed(Set<String> names) {
        Map<String, Mark> named = new HashMap<>();
        names.stream().filter(marks::containsKey).forEach(name -> named.put(name, marks.get(name)));
        return named;
    }

    private Receipts storedReceipts(RedisServer server) {
        List<String> fields =
                server.command("HGETALL", LAYOUT.cellKey(model.cell().key()));
        Map<Long, Receipt> byWriter = new HashMap<>();
        for (int i = 0; i < fields.size(); i += 2) {
            if (fields.get(i).startsWith("writer.")) {
                String[] parts = fields.get(i + 1).split(":", 2);
                OptionalLong before =
                        parts[1].isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(parts[1]));
                byWriter.put(Long.valueOf(fields.get(i).substring(7)), new Receipt(Long.parseLong(parts[0]), before));
            }
        }
        return new Receipts(byWriter, Long.parseLong(fields.get(fields.indexOf("floor") + 1)));
    }
}
