package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.opentest4j.TestAbortedException;

/** The suite's own behaviour when there is no server. */
class SharedStoresTest {
    @Test
    void aMissingServerIsAskedForOnceAndSkipsEveryTestWithItsReason() {
        AtomicInteger attempts = new AtomicInteger();
        SharedStores stores = new SharedStores(() -> {
            attempts.incrementAndGet();
            throw new TestAbortedException("no server");
        });

        for (int test = 0; test < 3; test++) {
            assertThatThrownBy(new Subject(stores) {}::openStoresOrSkip)
                    .isInstanceOf(TestAbortedException.class)
                    .hasMessage("no server");
        }
        assertThat(attempts).hasValue(1);
    }
}
