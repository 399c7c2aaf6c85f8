package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.counters.Counters;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.Subscription;
import io.counters.core.DistributedCounters;
import io.counters.core.MemoryStore;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FaultyStoreTest {
    private final SettableClock clock = SettableClock.startingNow();
    private final SiteStore real = new SiteStore("site", update -> {});
    private final FaultyStore store = FaultyStore.wrapping(real);
    private final Cell cell = real.create(new NewCell("a", 0, Map.of(), clock.instant(), Optional.empty()), soon());
    private final Writer writer = new Writer(clock);

    @Test
    void faultsForTheNextWriteStrikeOnceEachInOrderAndSpareReads() {
        Stream.of(Fault.LOSE_REQUEST, Fault.OUTAGE, Fault.REJECT, Fault.LOSE_REPLY)
                .forEach(store::onNextWrite);

        assertThatThrownBy(() -> add(1)).isInstanceOf(OutcomeUnknownException.class);
        assertThatThrownBy(() -> add(10)).isInstanceOf(StoreUnavailableException.class);
        assertThatThrownBy(() -> add(100)).isInstanceOf(StoreRejectedException.class);
        assertThat(value()).isZero();
        assertThatThrownBy(() -> add(1_000)).isInstanceOf(OutcomeUnknownException.class);
        assertThat(add(1)).isEqualTo(new Outcome.Applied(1_000));
        assertThat(store.calls()).isEqualTo(6);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOSE_REQUEST", "LOSE_REPLY", "OUTAGE"})
    void aFailedReadIsNeverAnUnknownOutcome(Fault fault) {
        store.onNextRead(fault);
        add(1);

        assertThatThrownBy(this::value).isInstanceOf(StoreUnavailableException.class);
        assertThat(value()).isEqualTo(1);
    }

    @Test
    void aDuplicateReachesTheStoreTwice() {
        FaultyStore outer = FaultyStore.wrapping(store);
        outer.onNextWrite(Fault.DUPLICATE);

        assertThat(outer.apply(writer.add(cell, 1), soon())).isEqualTo(new Outcome.Applied(0));
        assertThat(List.of(outer.calls(), store.calls())).containsExactly(1L, 2L);
    }

    @Test
    void aDuplicateWhoseSecondCopyFailsDoesNotClaimThatNothingWasWritten() {
        FaultyStore outer = FaultyStore.wrapping(store);
        outer.onNextWrite(Fault.DUPLICATE);
        store.network().after(Request::isChange, () -> store.onNextWrite(Fault.OUTAGE));

        assertThatThrownBy(() -> outer.apply(writer.add(cell, 1), soon())).isInstanceOf(OutcomeUnknownException.class);
    }

    @Test
    void aHeldWriteAppliesWhenDeliveredWhateverFaultsAreSet() {
        HeldWrite write = store.holdNextWrite();
        assertThat(write.isHeld()).isFalse();
        assertThatIllegalStateException().isThrownBy(write::deliver);

        assertThatThrownBy(() -> add(5)).isInstanceOf(OutcomeUnknownException.class);
        assertThat(write.isHeld()).isTrue();
        assertThat(value()).isZero();
        store.always(Fault.OUTAGE);
        write.deliver();
        store.heal();

        assertThat(value()).isEqualTo(5);
    }

    @Test
    void aFrozenRequestIsLostAtItsDeadlineOrOnAnInterruptAndGoesAheadWhenHealed() {
        store.always(Fault.FREEZE);

        assertThatThrownBy(() -> store.apply(writer.add(cell, 100), Deadline.after(Duration.ofMillis(20))))
                .isInstanceOf(OutcomeUnknownException.class);
        BlockedCall interrupted = new BlockedCall(this::value);
        assertThat(interrupted.interrupt()).isInstanceOf(StoreUnavailableException.class);
        assertThat(interrupted.keptInterruptFlag()).isTrue();
        BlockedCall frozen = new BlockedCall(() -> add(1));
        store.heal();

        assertThat(frozen.end()).isEmpty();
        assertThat(value()).isEqualTo(1);
    }

    @Test
    void aRandomFaultStrikesAtItsRateAndRepeatsWithItsSeed() {
        assertThat(struckReads(1))
                .hasSizeBetween(60, 140)
                .isEqualTo(struckReads(1))
                .isNotEqualTo(struckReads(2));
        assertThatIllegalArgumentException().isThrownBy(() -> store.oneIn(0, Fault.OUTAGE, 1));
    }

    @Test
    void watchesAreCountedSilencedByALastingFaultAndResumedByHealing() {
        AtomicInteger signals = new AtomicInteger();
        Subscription watch = store.watch("a", signals::incrementAndGet).orElseThrow();
        assertThat(store.openWatches()).isEqualTo(1);
        signals.set(0);

        store.always(Fault.OUTAGE);
        real.apply(writer.add(cell, 1), soon());
        assertThat(signals).hasValue(0);
        store.heal();
        add(1);
        assertThat(signals).hasValue(2);

        watch.close();
        add(1);
        assertThat(signals).hasValue(2);
        assertThat(store.openWatches()).isZero();
    }

    @Test
    void anApplicationSeesALastingFaultAndRecoversWhenItIsHealed() {
        FaultyStore memory = FaultyStore.inMemory();
        try (Counters counters = DistributedCounters.builder().store(memory).build()) {
            memory.always(Fault.REJECT);
            assertThatThrownBy(counters.atomicLong("orders")::increment).isInstanceOf(StoreRejectedException.class);

            memory.heal();
            assertThat(counters.atomicLong("orders").increment()).isEqualTo(1);
        }
    }

    @Test
    void itAndTheClockWorkWithNoTestFrameworkOnTheClassPath() throws Exception {
        URL[] path = Stream.of(FaultyStore.class, MemoryStore.class, Store.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader bare = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            assertThatThrownBy(() -> bare.loadClass(Test.class.getName())).isInstanceOf(ClassNotFoundException.class);
            Class<?> type = bare.loadClass(FaultyStore.class.getName());
            Object isolated = type.getMethod("inMemory").invoke(null);
            Class<?> deadline = bare.loadClass(Deadline.class.getName());

            assertThat(type.getMethod("holdNextWrite").invoke(isolated)).isNotNull();
            assertThat(type.getMethod("read", Set.class, deadline)
                            .invoke(
                                    isolated,
                                    Set.of("a"),
                                    deadline.getMethod("after", Duration.class).invoke(null, Subject.PATIENCE)))
                    .isEqualTo(Map.of());
            assertThat(bare.loadClass(SettableClock.class.getName())
                            .getMethod("startingNow")
                            .invoke(null))
                    .isInstanceOf(Clock.class);
        }
    }

    private List<Integer> struckReads(long seed) {
        store.heal();
        store.oneIn(10, Fault.OUTAGE, seed);
        return IntStream.range(0, 1_000)
                .filter(i -> catchThrowable(this::value) != null)
                .boxed()
                .toList();
    }

    private Outcome add(long delta) {
        return store.apply(writer.add(cell, delta), soon());
    }

    private long value() {
        return store.read(Set.of("a"), soon()).get("a").value();
    }

    private static Deadline soon() {
        return Deadline.after(Subject.PATIENCE);
    }
}
