package io.counters.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class CursorsTest {
    @Test
    void onlyAFullPageHasASuccessor() {
        assertThat(Cursors.next(List.of("a", "b"), 2, last -> last + "+")).contains("b+");
        assertThat(Cursors.next(List.of("a"), 2, last -> last + "+")).isEmpty();
    }

    @Test
    void aCursorHoldsAnyBytesAndEmptyParts() {
        byte[] odd = {0, ':', -1};

        assertThat(Cursors.of(odd, new byte[0])).isEqualTo("003aff:");
        assertThat(Cursors.parts("003aff:")).containsExactly(odd, new byte[0]);
    }

    @Test
    void boundsLieBetweenTheRightKeys() {
        byte[] highest = ("a/" + Character.toString(Character.MAX_CODE_POINT)).getBytes(UTF_8);

        assertThat(List.of("a/".getBytes(UTF_8), highest, Cursors.endOf("a/"), "a0".getBytes(UTF_8)))
                .isSortedAccordingTo(Arrays::compareUnsigned);
        assertThat(Cursors.after(new byte[] {7})).containsExactly(7, 0);
    }
}
