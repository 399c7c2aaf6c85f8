package io.counters.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;

class DatastoreEmulatorTest {
    @Test
    void thePessimisticEmulatorAnswers() throws IOException {
        assertAnswers(DatastoreEmulator.pessimistic());
    }

    @Test
    void theOptimisticEmulatorAnswers() throws IOException {
        assertAnswers(DatastoreEmulator.optimistic());
    }

    private static void assertAnswers(DatastoreEmulator emulator) throws IOException {
        try (emulator;
                var page = URI.create("http://" + emulator.address()).toURL().openStream()) {
            assertThat(page).hasContent("Ok");
        }
    }
}
