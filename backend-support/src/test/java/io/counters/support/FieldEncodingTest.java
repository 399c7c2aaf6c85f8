package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.counters.StoreRejectedException;
import io.counters.spi.Cell;
import io.counters.spi.Mark;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FieldEncodingTest {
    private static final FieldEncoding ISO = new FieldEncoding("a.", Instant::toString, Instant::parse);
    private static final Instant AT = Instant.parse("2030-01-31T12:00:00Z");
    private static final Cell CELL = new Cell(
            "k", Long.MAX_VALUE, 0, Map.of("type", "down", "epoch", "a&b"), Instant.EPOCH, AT, Optional.of(AT));

    @Test
    void aCellHasItsFieldsInAFixedOrder() {
        assertThat(ISO.fields(CELL))
                .containsExactly(
                        entry("format", "1"),
                        entry("epoch", "9223372036854775807"),
                        entry("created", "1970-01-01T00:00:00Z"),
                        entry("updated", "2030-01-31T12:00:00Z"),
                        entry("expires", "2030-01-31T12:00:00Z"),
                        entry("a.epoch", "a&b"),
                        entry("a.type", "down"));
    }

    @Test
    void cellsAndMarksComeBackWhateverElseTheStoreKeepsBesideThem() {
        Map<String, String> fields = ISO.fields(CELL);
        fields.put("value", "5");

        assertThat(ISO.cell("k", fields)).isEqualTo(CELL);
        assertThat(List.of(
                        new Mark("m", -1, OptionalLong.empty(), Optional.empty()),
                        new Mark("m", 1, OptionalLong.of(Long.MIN_VALUE), Optional.of(AT))))
                .allSatisfy(mark -> assertThat(ISO.mark("m", ISO.fields(mark))).isEqualTo(mark));
    }

    @ParameterizedTest
    @ValueSource(strings = {"format", "epoch", "created", "updated"})
    void aFieldThatIsMissingOrGarbledIsDamage(String name) {
        Map<String, String> fields = ISO.fields(CELL);

        fields.put(name, "x");
        assertThatThrownBy(() -> ISO.cell("k", fields))
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContaining("damaged");
        fields.remove(name);
        assertThatThrownBy(() -> ISO.cell("k", fields))
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContaining("damaged");
    }

    @Test
    void aNewerFormatIsNotTakenForDamage() {
        assertThatThrownBy(() -> ISO.cell("k", Map.of("format", "2"))).hasMessageContaining("upgrade the library");
    }
}
