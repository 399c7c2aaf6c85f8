package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import org.junit.jupiter.api.Test;

class ClientNamesTest {
    @Test
    void equalClientsStillHaveNamesOfTheirOwn() {
        Object client = new ArrayList<>();

        assertThat(ClientNames.checked(ClientNames.of(client)))
                .isEqualTo(ClientNames.of(client))
                .isNotEqualTo(ClientNames.of(new ArrayList<>()));
    }

    @Test
    void anAddressInPlaceOfANameIsRefusedWithoutBeingRepeated() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ClientNames.checked("root:secret@host"))
                .withMessageNotContaining("secret");
    }
}
