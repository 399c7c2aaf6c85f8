package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Subscription;
import io.counters.spi.Cell;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/** Watches, on a store that has them. */
abstract class WatchContract extends StoreSubject {
    WatchContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void aWatchSignalsItsStartAndEachCreationChangeAndRemoval() {
        String name = "a/\0%\ud83d\ude00";
        AtomicInteger signals = new AtomicInteger();
        Subscription watch = watch(name, signals);
        try (watch) {
            Cell cell = signalled(signals, () -> create(name, 0));
            signalled(signals, () -> store().apply(writer.add(cell, 1)));
            signalled(signals, () -> store().apply(writer.setAttributes(cell, Map.of(), Map.of("x", "1"))));
            signalled(signals, () -> {
                store().remove(cell.key(), cell.epoch());
                return cell;
            });
            signalled(signals, () -> create(name, 0));
        }
    }

    @Test
    void closingOneWatchSilencesItAndNoOther() {
        Cell cell = create("a", 0);
        AtomicInteger closed = new AtomicInteger();
        AtomicInteger open = new AtomicInteger();
        Subscription first = watch("a", closed);
        Subscription second = watch("a", open);
        try (second) {
            first.close();
            signalled(open, () -> store().apply(writer.add(cell, 1)));
            int before = closed.get();

            for (int i = 0; i < 3; i++) {
                signalled(open, () -> store().apply(writer.add(cell, 1)));
            }

            assertThat(closed).as("one signal may have been under way").hasValueLessThanOrEqualTo(before + 1);
        }
    }

    private Subscription watch(String name, AtomicInteger signals) {
        Subscription watch = stores.get(1)
                .watch(prefix + name, signals::incrementAndGet)
                .orElseGet(() -> Assumptions.abort("This store has no watch; its waiters poll"));
        eventually(() ->
                assertThat(signals).as("signals once the watch has started").hasPositiveValue());
        return watch;
    }

    private static <T> T signalled(AtomicInteger signals, Supplier<T> write) {
        int before = signals.get();
        T result = write.get();
        eventually(() -> assertThat(signals).hasValueGreaterThan(before));
        return result;
    }
}
