package io.counters.datastore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.datastore.v1.Entity;
import com.google.datastore.v1.Key;
import com.google.datastore.v1.Value;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Mark;
import io.counters.spi.Receipt;
import io.counters.spi.Receipts;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LayoutTest {
    private static final String[] PIECES = {
        "a", "0", "/", "__", "\0", "~", "\u007f", "%", "&", "=", " ", "é", "\ud7ff", "\uffff", "😀", "\udbff\udfff"
    };

    private final Keys keys = new Keys("p", "", "", "Counter");
    private final Random random = new Random(1);

    @Test
    void cellsAndMarksSurviveAsUnindexedEntitiesWithLegalNames() {
        for (int i = 0; i < 1_000; i++) {
            var cell = new Cell(
                    text(250),
                    random.nextLong() >>> 1,
                    random.nextLong(),
                    Map.of("a", "x" + text(20)),
                    time(),
                    time(),
                    expiry());
            var receipt = new Receipt(random.nextLong(), number());
            var record = new CellRecord(cell, new Receipts(Map.of(random.nextLong(), receipt), random.nextLong()));
            var mark = new Mark(text(75), random.nextLong(), number(), expiry());

            Entity ofCell = Layout.entity(keys.cell(cell.key()), record);
            Entity ofMark = Layout.entity(keys.mark(cell.key(), cell.epoch(), mark.name()), mark);

            assertThat(Layout.record(ofCell)).isEqualTo(record);
            assertThat(Layout.mark(ofMark)).isEqualTo(mark);
            assertThat(Keys.markEpoch(ofMark.getKey())).isEqualTo(cell.epoch());
            assertThat(ofCell.getPropertiesMap().values()).allMatch(Value::getExcludeFromIndexes);
            assertThat(ofMark.getPropertiesMap().values()).allMatch(Value::getExcludeFromIndexes);
            assertThat(ofMark.getKey().getPathList()).allSatisfy(part -> {
                assertThat(part.getName()).doesNotStartWith("__");
                assertThat(part.getNameBytes().size()).isBetween(1, 1_500);
            });
        }
    }

    @Test
    void aPrefixRangeHoldsEveryKeyWithThePrefixInEitherOrder() {
        for (int i = 0; i < 5_000; i++) {
            String prefix = text(3);
            String name = keys.cell(prefix + text(3)).getPath(0).getName();
            String bound = keys.cells(prefix).before().getPath(0).getName();

            assertThat(name).isLessThan(bound);
            assertThat(Arrays.compareUnsigned(name.getBytes(UTF_8), bound.getBytes(UTF_8)))
                    .isNegative();
        }
    }

    @Test
    void aForeignKindIsEscapedWhereAnEntityIsNamed() {
        Key foreign = keys.cell("a").toBuilder()
                .addPath(Key.PathElement.newBuilder().setKind("x\n\u001b[2J").setId(7))
                .build();

        assertThat(Keys.place(foreign)).isEqualTo("entity Counter \"/a\" > \"x\\u000a\\u001b[2J\" 7");
    }

    private String text(int mostPieces) {
        var text = new StringBuilder();
        random.ints(random.nextInt(mostPieces + 1), 0, PIECES.length).forEach(i -> text.append(PIECES[i]));
        return text.toString();
    }

    private Instant time() {
        return Instant.ofEpochMilli(random.nextLong(1L << 43));
    }

    private Optional<Instant> expiry() {
        return random.nextBoolean() ? Optional.of(time()) : Optional.empty();
    }

    private OptionalLong number() {
        return random.nextBoolean() ? OptionalLong.of(random.nextLong()) : OptionalLong.empty();
    }
}
