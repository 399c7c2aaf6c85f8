package io.counters.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.CountersException;
import io.counters.Stock;
import io.counters.StockOptions;
import io.counters.spi.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A stock's writes conflict even on a store that applies plain adds side by side. */
@Timeout(120)
class StockTurnsTest {
    private final VirtualTime time = new VirtualTime();
    private final Store memory = new MemoryStore();
    private final List<Counters> clients = new ArrayList<>();
    private final List<CountersException> failures = new CopyOnWriteArrayList<>();
    private volatile boolean stopped;

    @Test
    void theNearestClientLeavesRoomForOthersThatAreFurtherFromTheStore() {
        List<AtomicInteger> holds = Stream.of(10, 13, 15, 17)
                .map(millis -> keepHolding(Duration.ofMillis(millis)))
                .toList();

        time.pass(Duration.ofSeconds(30));
        stopped = true;
        time.pass(Duration.ofMinutes(1));
        clients.forEach(Counters::close);

        assertThat(failures).isEmpty();
        assertThat(holds).allSatisfy(count -> assertThat(count).hasValueGreaterThan(20));
    }

    private AtomicInteger keepHolding(Duration roundTrip) {
        Store distant = Intercepted.around(memory, (method, request) -> {
            time.pass(roundTrip.dividedBy(2));
            Object reply = request.call();
            time.pass(roundTrip.dividedBy(2));
            return reply;
        });
        Counters client = time.builder()
                .store(distant)
                .timeout(Duration.ofSeconds(20))
                .noCleanUp()
                .build();
        clients.add(client);
        Stock stock = client.stock("seats", StockOptions.defaults().withInitialAmount(1_000_000));
        AtomicInteger holds = new AtomicInteger();
        time.start(() -> {
            try {
                while (!stopped) {
                    stock.hold(roundTrip + "/" + holds, 1, Duration.ofMinutes(10));
                    holds.incrementAndGet();
                }
            } catch (CountersException e) {
                failures.add(e);
            }
        });
        return holds;
    }
}
