package io.counters.core;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.CountersException;
import io.counters.LatchLevel;
import io.counters.LatchNotFoundException;
import io.counters.LatchOptions;
import io.counters.StoreRejectedException;
import io.counters.spi.Store;
import java.time.Clock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SpanningExpiryTest {
    private static final Duration HOUR = Duration.ofHours(1);

    private final Store createsButNeverChanges = Intercepted.store((method, request) -> {
        if (method.equals("apply")) {
            throw new StoreRejectedException("full");
        }
        return request.call();
    });

    @Test
    void aSiteThatStopsHalfWayThroughDeclaringExpiryDoesNotReviveTheLatch() {
        LatchOptions options = LatchOptions.defaults()
                .withLevel(LatchLevel.XDC)
                .withSites("east", "west")
                .withExpireAfterWrite(HOUR);
        try (Counters creator = client("east", Duration.ZERO);
                Counters west = client("west", HOUR.multipliedBy(2));
                Counters east = client("east", HOUR.multipliedBy(2))) {
            creator.createCountDownLatch("job", 3, options);

            assertThatThrownBy(west.getCountDownLatch("job")::getCount).isInstanceOf(CountersException.class);

            assertThatThrownBy(west.getCountDownLatch("job")::getCount).isInstanceOf(LatchNotFoundException.class);
            assertThatThrownBy(east.getCountDownLatch("job")::getCount).isInstanceOf(LatchNotFoundException.class);
        }
    }

    private Counters client(String site, Duration later) {
        return DistributedCounters.builder()
                .store(createsButNeverChanges)
                .site(site)
                .clock(Clock.offset(Clock.systemUTC(), later))
                .build();
    }
}
