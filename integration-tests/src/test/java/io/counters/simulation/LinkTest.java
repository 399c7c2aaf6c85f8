package io.counters.simulation;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.spi.Store;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinkTest {
    private static final Map<Class<?>, Object> SAMPLES = Map.ofEntries(
            entry(String.class, "key"),
            entry(boolean.class, true),
            entry(int.class, 7),
            entry(List.class, List.of()),
            entry(Optional.class, Optional.of("cursor")),
            entry(Instant.class, Instant.EPOCH),
            entry(Deadline.class, Deadline.after(Duration.ofDays(1))),
            entry(ReclaimScope.class, (ReclaimScope) (key, cell) -> false),
            entry(ScanListener.class, (ScanListener) DamagedRecord::raise),
            entry(Runnable.class, (Runnable) () -> {}),
            entry(Page.class, new Page<>(List.of(), Optional.of("next"))),
            entry(Reclaimed.class, new Reclaimed(7, Optional.empty())));

    static Stream<Method> defaultMethods() {
        return Arrays.stream(Store.class.getMethods()).filter(Method::isDefault);
    }

    @ParameterizedTest
    @MethodSource("defaultMethods")
    void aDefaultMethodReachesTheSameMethodOfTheStore(Method method) {
        var world = new World(1, Defect.NONE);
        world.dice.stopFaults();
        List<Method> reached = new ArrayList<>();
        List<Object> passed = new ArrayList<>();
        List<Object> results = new ArrayList<>();
        var store = (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, called, given) -> {
                    reached.add(called);
                    passed.addAll(given == null ? List.of() : List.of(given));
                    return SAMPLES.get(called.getReturnType());
                });
        Object[] arguments =
                Arrays.stream(method.getParameterTypes()).map(SAMPLES::get).toArray();

        world.timeline.run(() -> {
            try {
                results.add(method.invoke(new Link(world, store), arguments));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        });

        assertThat(reached).containsExactly(method);
        assertThat(results).containsExactly(SAMPLES.get(method.getReturnType()));
        // A watch's listener is wrapped, so that signals can be lost.
        assertThat(passed)
                .filteredOn(each -> !(each instanceof Runnable))
                .isEqualTo(Arrays.stream(arguments)
                        .filter(each -> !(each instanceof Runnable))
                        .toList());
    }
}
