package io.counters.core;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.CountersException;
import io.counters.core.store.CellAccess;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Store;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Clients of one memory store on virtual time, with the default interval of clean-up. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class CleanUpSubject {
    static final Deadline NO_HURRY = Deadline.after(Duration.ofDays(1));

    interface Interceptor {
        Object handle(String method, Object[] arguments, Callable<Object> request) throws Exception;
    }

    record Member(Counters counters, MeterRegistry registry, List<CountersException> errors) {
        double count(String name) {
            return registry.get("counters.cleanup." + name).counter().count();
        }

        double gauge(String name) {
            return registry.get("counters.cleanup." + name).gauge().value();
        }
    }

    final VirtualTime time = new VirtualTime();
    final MemoryStore store = new MemoryStore();
    private final List<Counters> clients = new ArrayList<>();

    @AfterEach
    final void closeClients() {
        clients.forEach(Counters::close);
    }

    final Member member(UnaryOperator<DistributedCounters.Builder> settings) {
        MeterRegistry registry = new SimpleMeterRegistry();
        Counters counters = settings.apply(
                        time.builder().store(store).namespace("ns").meterRegistry(registry))
                .build();
        clients.add(counters);
        List<CountersException> errors = new CopyOnWriteArrayList<>();
        counters.onBackgroundError(errors::add);
        return new Member(counters, registry, errors);
    }

    final Member cleaner() {
        return member(builder -> builder);
    }

    final Member cleanerSkewedBy(Duration skew) {
        return member(builder -> builder.clock(time.clock(skew)));
    }

    final Member cleanerThrough(Interceptor interceptor) {
        return member(builder -> builder.store(through(interceptor)));
    }

    final Store through(Interceptor interceptor) {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    Callable<Object> request = () -> {
                        try {
                            return method.invoke(store, arguments);
                        } catch (InvocationTargetException e) {
                            throw (Exception) e.getCause();
                        }
                    };
                    return arguments == null
                            ? request.call()
                            : interceptor.handle(method.getName(), arguments, request);
                });
    }

    final Counters writer() {
        return member(DistributedCounters.Builder::noCleanUp).counters();
    }

    final void minutesPass(long minutes) {
        time.pass(Duration.ofMinutes(minutes));
    }

    final Instant now() {
        return time.clock(Duration.ZERO).instant();
    }

    static AtomicLongOptions expiringAfter(long minutes) {
        return AtomicLongOptions.defaults().withExpireAfterCreate(Duration.ofMinutes(minutes));
    }

    final Cell put(String key, Map<String, String> attributes, Optional<Instant> expiry) {
        return store.create(new NewCell("ns/" + key, 0, attributes, now(), expiry), NO_HURRY);
    }

    final Cell putExpired(String name) {
        return put("long/-/" + name, Map.of(), Optional.of(now()));
    }

    final List<Cell> cells(String kind) {
        return CellAccess.<Cell>pages(cursor -> store.cells("ns/" + kind + "/", cursor, NO_HURRY))
                .toList();
    }

    final List<String> names(String kind) {
        return cells(kind).stream().map(cell -> cell.key().split("/", 4)[3]).toList();
    }

    final List<Mark> marks(Cell cell) {
        return store.marks(cell.key(), cell.epoch(), Optional.empty(), NO_HURRY).items();
    }
}
