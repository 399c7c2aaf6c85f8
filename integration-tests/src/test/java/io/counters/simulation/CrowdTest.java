package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.core.MemoryStore;
import io.counters.core.Seams;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** One record, in virtual time, on a store that compares and swaps and gets slower with each request under way. */
@ParameterizedClass
@ValueSource(longs = {1, 2, 3})
class CrowdTest {
    private static final int CLIENTS = 50;
    private static final int CALLS_EACH = 6;
    private static final long REQUEST_NANOS = MILLISECONDS.toNanos(6);

    private final World world;
    private final Store memory = new MemoryStore();
    private final AtomicLong highest = new AtomicLong();
    private int underWay;
    private long version;

    CrowdTest(long seed) {
        world = new World(seed, Defect.NONE);
        world.dice.stopFaults();
    }

    @Test
    void aCrowdOfShortLivedClientsAllGetThroughWithinTheDefaultTimeout() {
        world.timeline.run(() -> {
            Timeline.Group callers = world.timeline.new Group();
            for (int i = 0; i < CLIENTS; i++) {
                callers.start(0, this::callFromNewClients);
            }
        });

        assertThat(highest).hasValue(CLIENTS * CALLS_EACH);
    }

    private void callFromNewClients() {
        for (int i = 0; i < CALLS_EACH; i++) {
            try (Counters client = Seams.builder(new VirtualScheduler(world), world.dice.random.split())
                    .store(congested())
                    .build()) {
                highest.accumulateAndGet(client.atomicLong("hot").increment(), Math::max);
            }
        }
    }

    private Store congested() {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    Callable<Object> request = () -> method.invoke(memory, arguments);
                    return switch (method.getName()) {
                        case "comparesAndSwaps" -> true;
                        case "apply" -> swap(request);
                        default -> request.call();
                    };
                });
    }

    private Object swap(Callable<Object> request) throws Exception {
        long read = version;
        world.timeline.sleep(++underWay * REQUEST_NANOS);
        underWay--;
        if (version != read) {
            return new Outcome.Conflict();
        }
        version++;
        return request.call();
    }
}
