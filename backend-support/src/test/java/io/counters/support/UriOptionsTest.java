package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.counters.spi.StoreUri;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UriOptionsTest {
    @Test
    void anEmptyOptionCountsAsMissing() {
        StoreUri uri = StoreUri.parse("acme://h?user=ada&password=");

        assertThat(UriOptions.nonEmpty(uri, "user")).contains("ada");
        assertThat(UriOptions.nonEmpty(uri, "password")).isEmpty();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> UriOptions.requireTogether(uri, "user", "password"))
                .withMessage("The acme options user and password go together; give both");
    }

    @Test
    void aNumberMayBeAtEitherLimitAndHaveSpacesAround() {
        assertThat(pool("1")).contains(1);
        assertThat(pool(" 64\n")).contains(64);
        assertThat(UriOptions.number(StoreUri.parse("acme://h"), "pool", "its size", 1, 64))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "65", "-1", "", "1.5", "hunter2", "99999999999999999999"})
    void anyOtherIsRefusedWithoutBeingRepeated(String typed) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool(typed))
                .withMessage("The option pool, its size, must be from 1 to 64")
                .withNoCause();
    }

    private static Optional<Integer> pool(String typed) {
        return UriOptions.number(StoreUri.parse("acme://h").withOption("pool", typed), "pool", "its size", 1, 64);
    }
}
