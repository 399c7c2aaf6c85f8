package io.counters.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.KeyValue;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class EncodingTest {
    private static final int CASES = 2_000;
    private static final String[] PIECES = {
        "a", "/", "#", "%", "%23", "+", " ", "&", "=", "\0", "\n", "\u001b", "\u0085", "é", "😀", "head", "mark/"
    };

    private final Random random = new Random(1);
    private final Keys keys = Keys.under("/a/b");

    @Test
    void anyCellKeyAndMarkNameCanBeReadBackFromTheirEtcdKey() {
        for (int i = 0; i < CASES; i++) {
            String key = text();
            String name = text();
            KeyValue mark = entry(keys.mark(key, 7, name), "");

            assertThat(keys.cellOf(entry(keys.part(key, Keys.HEAD), ""))).isEqualTo(key);
            assertThat(keys.ownerOf(mark).key()).isEqualTo(key);
            assertThat(keys.ownerOf(mark).epoch()).isEqualTo(7);
            assertThat(Keys.markNameOf(mark)).isEqualTo(name);
            assertThat(Keys.escape(key).chars()).noneMatch(Character::isISOControl);
        }
    }

    @Test
    void aCellIsListedUnderEachPrefixOfItsKeyButIsNeverPartOfAnotherCell() {
        for (int i = 0; i < CASES; i++) {
            String shorter = text();
            ByteSequence longer = keys.part(shorter + text(), Keys.HEAD);

            assertThat(longer.startsWith(keys.cells(shorter).start())).isTrue();
            assertThat(longer.startsWith(keys.cell(shorter).start())).isFalse();
        }
    }

    @Test
    void anyHeadMarkReceiptAndStripeReadsBackAsWritten() {
        for (int i = 0; i < CASES; i++) {
            Cell cell = new Cell("k", random.nextLong(), 0, Map.of(text(), text()), time(), time(), maybeTime());
            Mark mark = new Mark("m", random.nextLong(), maybeNumber(), maybeTime());
            StoredReceipt receipt = new StoredReceipt(random.nextLong(), maybeNumber(), maybeNumber(), 0);
            Stripe stripe = new Stripe(random.nextInt(Stripe.MOST), random.nextLong(), time(), 0);
            ByteSequence stripeKey = keys.part("k", Keys.STRIPE + stripe.index());

            assertThat(Values.parseHead("k", Values.headText(cell))).isEqualTo(cell);
            assertThat(Values.parseMark("m", Values.markText(mark))).isEqualTo(mark);
            assertThat(StoredReceipt.parse(entry(keys.receipt("k", 1, 1), receipt.text())))
                    .isEqualTo(receipt);
            assertThat(Stripe.parse(entry(stripeKey, stripe.textAfter(0, Instant.MIN))))
                    .isEqualTo(stripe);
        }
    }

    private static KeyValue entry(ByteSequence key, String value) {
        return new KeyValue(
                io.etcd.jetcd.api.KeyValue.newBuilder()
                        .setKey(ByteString.copyFrom(key.getBytes()))
                        .setValue(ByteString.copyFromUtf8(value))
                        .build(),
                ByteSequence.EMPTY);
    }

    private String text() {
        return random.ints(1 + random.nextInt(6), 0, PIECES.length)
                .mapToObj(i -> PIECES[i])
                .collect(Collectors.joining());
    }

    private Instant time() {
        long seconds = random.nextLong(Instant.MIN.getEpochSecond(), Instant.MAX.getEpochSecond());
        return Instant.ofEpochSecond(
                seconds >> random.nextInt(60), random.nextInt(1_000_000_000) >> random.nextInt(31));
    }

    private Optional<Instant> maybeTime() {
        return random.nextBoolean() ? Optional.of(time()) : Optional.empty();
    }

    private OptionalLong maybeNumber() {
        return random.nextBoolean() ? OptionalLong.of(random.nextLong()) : OptionalLong.empty();
    }
}
