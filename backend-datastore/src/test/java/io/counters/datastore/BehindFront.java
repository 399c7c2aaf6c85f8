package io.counters.datastore;

import io.counters.spi.Store;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a store behind a {@link Front}, and another on the same data that goes past it. */
abstract class BehindFront {
    @AutoClose
    Front front;

    @AutoClose
    Store store;

    @AutoClose
    Store other;

    @BeforeEach
    void open() throws IOException {
        String kind = "&kind=" + Emulator.newKind();
        front = new Front(Emulator.PESSIMISTIC);
        store = Emulator.open(front.uri() + kind);
        other = Emulator.open(Emulator.PESSIMISTIC.server().uri() + kind);
    }
}
