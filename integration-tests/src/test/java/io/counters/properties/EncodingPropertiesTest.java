package io.counters.properties;

import static io.counters.properties.Samples.forEachSeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.core.DistributedCounters;
import io.counters.core.MemoryStore;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.NewCell;
import io.counters.spi.Receipt;
import io.counters.spi.Receipts;
import io.counters.spi.StoredFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class EncodingPropertiesTest {
    private static final Deadline NO_HURRY = Deadline.after(Duration.ofDays(1));

    @Test
    void fieldsComeBackExactlyFromOnePrintableLine() {
        forEachSeed(samples -> {
            Map<String, String> fields = fields(samples, samples.random.nextInt(4));
            String text = StoredFormat.fieldsText(fields);

            assertThat(text).matches("\\p{Graph}*");
            assertThat(StoredFormat.parseFields(text)).isEqualTo(fields);
            assertThat(StoredFormat.parseFields(" " + text + "\r\n")).isEqualTo(fields);
        });
    }

    @Test
    void receiptsComeBackExactly() {
        forEachSeed(samples -> {
            Receipts receipts = receipts(samples);

            assertThat(StoredFormat.parseReceipts(StoredFormat.receiptsText(receipts)))
                    .isEqualTo(receipts);
        });
    }

    @Test
    void textThatCannotBeReadIsReportedAsDamaged() {
        assertOnlyRejects(samples -> StoredFormat.fieldsText(fields(samples, 3)), StoredFormat::parseFields);
        assertOnlyRejects(samples -> StoredFormat.receiptsText(receipts(samples)), StoredFormat::parseReceipts);
    }

    @Test
    void aDamagedHeadOrLatchIsRejectedAndLeftAsItIs() {
        assertDamageIsLeft(
                "default/sharded/",
                List.of("opened", "ring", "status", "term", "resets"),
                counters -> counters.shardedCounter("name").increment());
        assertDamageIsLeft(
                "default/latch/",
                List.of("type", "count"),
                counters -> counters.getOrCreateCountDownLatch("name", 2).countDown());
    }

    private static void assertDamageIsLeft(String prefix, List<String> attributes, Consumer<Counters> write) {
        var original = new MemoryStore();
        use(original, write);
        Cell sound = original.cells(prefix, Optional.empty(), NO_HURRY).items().get(0);
        forEachSeed(samples -> {
            Map<String, String> damaged = new HashMap<>(sound.attributes());
            damaged.compute(
                    samples.among(attributes),
                    (name, text) -> samples.random.nextInt(4) == 0 ? null : text + "x" + samples.text());
            var store = new MemoryStore();
            Cell stored = store.create(
                    new NewCell(sound.key(), sound.value(), damaged, sound.createdAt(), Optional.empty()), NO_HURRY);

            assertThatThrownBy(() -> use(store, write))
                    .isInstanceOf(StoreRejectedException.class)
                    .hasMessageContainingAll("\"name\"", "damaged");
            assertThat(store.cells("", Optional.empty(), NO_HURRY).items()).containsExactly(stored);
        });
    }

    private static void use(MemoryStore store, Consumer<Counters> calls) {
        try (Counters counters = DistributedCounters.builder().store(store).build()) {
            calls.accept(counters);
        }
    }

    private static void assertOnlyRejects(Function<Samples, String> sound, Consumer<String> parser) {
        List<Throwable> failures = new ArrayList<>();
        forEachSeed(samples -> {
            Throwable failure = catchThrowable(() -> parser.accept(samples.damaged(sound.apply(samples))));
            if (failure != null) {
                assertThat(failure).isInstanceOf(StoreRejectedException.class).hasMessageContaining("damaged");
                failures.add(failure);
            }
        });
        assertThat(failures).hasSizeGreaterThan(25);
    }

    private static Map<String, String> fields(Samples samples, int size) {
        Map<String, String> fields = new HashMap<>();
        while (fields.size() < size) {
            fields.put(samples.text(), samples.text());
        }
        return fields;
    }

    private static Receipts receipts(Samples samples) {
        Map<Long, Receipt> byWriter = new HashMap<>();
        for (int left = samples.random.nextInt(4); left > 0; left--) {
            OptionalLong before =
                    samples.random.nextBoolean() ? OptionalLong.of(samples.number()) : OptionalLong.empty();
            byWriter.put(samples.number() >>> 1, new Receipt(samples.number() >>> 1, before));
        }
        return new Receipts(byWriter, samples.number() >>> 1);
    }
}
