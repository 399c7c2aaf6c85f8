package io.counters.hbase;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Mark;
import io.counters.spi.Receipt;
import io.counters.spi.Receipts;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class LayoutTest {
    private static final List<String> PIECES =
            List.of("a", "a.", ":", "%3A", "%", "&", "=", "#", " ", "+", "/", "\0", "\n", "é", "😀", "format");

    @Test
    void anyCellWithItsReceiptsAndMarksReadsBackAsWritten() {
        for (long seed = 0; seed < 500; seed++) {
            var random = new Random(seed);
            var cell = new Cell(
                    text(random),
                    random.nextLong() >>> 1,
                    random.nextLong(),
                    Map.of("epoch", text(random), "a.b", text(random)),
                    time(random),
                    time(random),
                    expiry(random));
            var receipts = new Receipts(Map.of(7L, new Receipt(random.nextLong(), number(random))), random.nextLong());
            var mark = new Mark(text(random), random.nextLong(), number(random), expiry(random));
            Version version = Version.stamp(new CellRecord(cell, receipts));

            Put put = Layout.put(RowKeys.of(cell.key()), 5, version.stored(), version.valueText());
            Layout.addMark(put, cell.epoch(), mark);
            Layout.addMark(put, cell.epoch() ^ 1, new Mark("another epoch's", 1, number(random), expiry(random)));

            assertThat(Layout.row(asRead(put)))
                    .as("seed %d", seed)
                    .contains(new Row(version, 5, Map.of(mark.name(), mark)));
        }
    }

    @Test
    void aRowKeyStartsWithTheFirstByteOfTheKeysMd5() {
        assertThat(Bytes.toString(RowKeys.of("abc"))).isEqualTo("90:abc");
    }

    private static Result asRead(Put put) {
        return Result.create(put.getFamilyCellMap().values().stream()
                .flatMap(List::stream)
                .sorted(CellComparator.getInstance())
                .toList());
    }

    private static String text(Random random) {
        return IntStream.rangeClosed(0, random.nextInt(8))
                .mapToObj(i -> PIECES.get(random.nextInt(PIECES.size())))
                .collect(Collectors.joining());
    }

    private static Instant time(Random random) {
        return Instant.ofEpochSecond(random.nextLong(1L << random.nextInt(1, 54)), random.nextInt(1_000_000_000));
    }

    private static Optional<Instant> expiry(Random random) {
        return random.nextBoolean() ? Optional.of(time(random)) : Optional.empty();
    }

    private static OptionalLong number(Random random) {
        return random.nextBoolean() ? OptionalLong.of(random.nextLong()) : OptionalLong.empty();
    }
}
