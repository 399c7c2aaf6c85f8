package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.counters.CopyOptions;
import io.counters.CopyReport;
import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.core.MemoryStore;
import io.counters.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A copy dies at each of its requests in turn, and is run again. */
class InterruptedCopyTest extends OnMemory {
    private final FaultyStore source = faultyStore();
    private final Counters from = clientAt(source, "east");
    private Map<String, List<Object>> descriptions = Map.of();

    private enum Death {
        AFTER_THE_REQUEST,
        WITH_THE_REQUEST_ON_ITS_WAY
    }

    private Counters clientAt(Store store, String site) {
        return client(store, builder -> builder.site(site).backoff(Duration.ofMillis(1), Duration.ofMillis(2)));
    }

    @BeforeEach
    void writeTheSource() {
        SampleData original = new SampleData(clientAt("east"), clientAt("west"));
        original.write(clock);
        descriptions = original.descriptions();
    }

    @Test
    void atEveryRequestOfEitherSideWithItsReplyLost() {
        assertThat(dieAtEach(request -> true, Death.AFTER_THE_REQUEST, false)).isGreaterThan(100);
    }

    @Test
    void atEveryWriteOfAReplacementWhichArrivesAfterTheSecondRun() {
        assertThat(dieAtEach(Request::isWrite, Death.WITH_THE_REQUEST_ON_ITS_WAY, true))
                .isGreaterThan(35);
    }

    /** Returns how many such requests a copy makes. */
    private int dieAtEach(Predicate<Request> counted, Death death, boolean replace) {
        int request = 1;
        while (diesAt(request, counted, death, replace)) {
            request++;
        }
        return request - 1;
    }

    private boolean diesAt(int fatal, Predicate<Request> counted, Death death, boolean replace) {
        CopyOptions options = CopyOptions.defaults().withReplace(replace);
        FaultyStore target = FaultyStore.wrapping(new MemoryStore());
        try (Counters east = clientAt(target, "east");
                Counters west = clientAt(target, "west")) {
            if (replace) {
                writeOtherCounts(target);
            }
            AtomicInteger seen = new AtomicInteger();
            AtomicBoolean lastWasWrite = new AtomicBoolean();
            Predicate<Request> isFatal = request -> {
                boolean hit = counted.test(request) && seen.incrementAndGet() == fatal;
                lastWasWrite.compareAndSet(false, hit && request.isWrite());
                return hit;
            };
            HeldWrite late = new HeldWrite();
            source.network().once(isFatal, Fault.LOSE_REPLY);
            if (death == Death.AFTER_THE_REQUEST) {
                target.network().once(isFatal, Fault.LOSE_REPLY);
            } else {
                late = target.network().hold(isFatal);
            }
            List<FaultyStore> both = List.of(source, target);
            both.forEach(store -> store.network().whenever(request -> seen.get() >= fatal, Fault.REJECT));

            Throwable failure = catchThrowable(() -> from.admin().copyTo(east, options));

            both.forEach(FaultyStore::heal);
            if (failure != null) {
                assertThat(failure).isInstanceOf(StoreRejectedException.class).hasMessageContaining("run it again");
            }
            CopyReport report = from.admin().copyTo(east, options);
            if (late.isHeld()) {
                late.deliver();
            }
            assertThat(report.mismatches()).as("after request %d", fatal).isEmpty();
            // A death at a read leaves the target as the write before it did, and asking it everything is slow.
            if (lastWasWrite.get()) {
                SampleData copy = new SampleData(east, west);
                assertThat(copy.descriptions()).as("after request %d", fatal).isEqualTo(descriptions);
                copy.assertAnswersAsWritten();
            }
            return seen.get() >= fatal;
        }
    }

    /** The same names, with other times. The sequence is left out, since it is not replaced. */
    private void writeOtherCounts(Store target) {
        SettableClock earlier = SettableClock.startingAt(clock.instant().minus(HOUR.multipliedBy(7)));
        try (Counters east = client(target, builder -> builder.site("east").clock(earlier));
                Counters west = client(target, builder -> builder.site("west").clock(earlier))) {
            new SampleData(east, west).write(earlier);
            east.atomicLong("orders").add(1, "second");
            east.shardedCounter("views").add(1, "second");
            east.admin().deleteIdSequence("ids");
        }
    }
}
