package io.counters.simulation;

import io.counters.Counters;
import io.counters.CountersException;
import io.counters.core.Seams;
import io.counters.history.Action;
import io.counters.history.Ending;
import io.counters.history.Invocation;
import io.counters.history.Violation;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** One process: a real client, the threads that call it, and the recording of their calls. */
final class Node {
    static final Duration TIMEOUT = Duration.ofMillis(200);
    static final List<String> SITES = List.of("east", "west");
    private static final MeterRegistry NO_METERS = new CompositeMeterRegistry();

    static {
        NO_METERS.config().meterFilter(MeterFilter.deny());
    }

    final String site;
    final Counters counters;
    final Link link;
    final Timeline.Group callers;
    Duration skew = Duration.ZERO;
    private final World world;
    private final VirtualScheduler scheduler;
    private final List<Invocation> unanswered = new ArrayList<>();
    private boolean open = true;
    private boolean crashed;

    Node(World world, String site) {
        this.world = world;
        this.site = site;
        link = new Link(world);
        scheduler = new VirtualScheduler(world);
        callers = world.timeline.new Group();
        InstantSource clock = this::now;
        counters = Seams.builder(scheduler, world.dice.random.split())
                .store(link)
                .site(site)
                .timeout(TIMEOUT)
                .backoff(Duration.ofMillis(2), Duration.ofMillis(40))
                .clock(clock.withZone(ZoneOffset.UTC))
                .meterRegistry(NO_METERS)
                .build();
    }

    private Instant now() {
        return world.now().plus(skew);
    }

    boolean isOpen() {
        return open;
    }

    /** Returns the asynchronous calls whose futures should end, and have not. */
    List<Invocation> unanswered() {
        return crashed ? List.of() : unanswered;
    }

    /** Records a call, which gives its result, or nothing if it was refused. */
    Ending call(Invocation call, Supplier<OptionalLong> body) {
        int id = world.begin(call);
        long began = world.timeline.now();
        Ending ending;
        try {
            OptionalLong result = body.get();
            ending = end(id, result.isPresent() ? Ending.OK : Ending.REFUSED, result.orElse(0));
        } catch (RuntimeException e) {
            ending = end(id, endingOf(e), 0);
        }
        if (call.action() != Action.AWAIT && world.timeline.now() - began > TIMEOUT.toNanos()) {
            throw new Violation("A call outlasted its timeout: " + call);
        }
        return ending;
    }

    Ending run(Invocation call, Runnable body) {
        return call(call, () -> {
            body.run();
            return OptionalLong.of(0);
        });
    }

    /** Records an asynchronous call, without waiting for it. */
    <T> void start(Invocation call, Supplier<CompletableFuture<T>> body, ToLongFunction<T> result) {
        int id = world.begin(call);
        CompletableFuture<T> future;
        try {
            future = body.get();
        } catch (RuntimeException e) {
            end(id, endingOf(e), 0);
            return;
        }
        unanswered.add(call);
        var unused = future.whenComplete((value, failure) -> {
            unanswered.remove(call);
            if (failure == null) {
                end(id, Ending.OK, result.applyAsLong(value));
            } else {
                // A reset that was accepted goes on, whatever becomes of the client that asked for it.
                end(id, call.action() == Action.RESET ? Ending.UNKNOWN : endingOf(failure), 0);
            }
        });
    }

    /** Makes a call that is no part of the history, and may fail. */
    <T> Optional<T> attempt(Supplier<T> body) {
        try {
            return Optional.of(body.get());
        } catch (RuntimeException e) {
            endingOf(e);
            return Optional.empty();
        }
    }

    void attempt(Runnable body) {
        attempt(() -> {
            body.run();
            return true;
        });
    }

    private Ending end(int id, Ending ending, long result) {
        if (!crashed) {
            world.end(id, ending, result);
        }
        return ending;
    }

    private Ending endingOf(Throwable failure) {
        if (failure instanceof CountersException known) {
            return Ending.of(known);
        }
        if (open || !(failure instanceof IllegalStateException)) {
            world.timeline.fail(failure);
        }
        return Ending.FAILED;
    }

    void close() {
        open = false;
        callers.start(0, counters::close);
    }

    /** From now on it sends and records nothing. Its client is closed only so that its threads unwind. */
    void crash() {
        open = false;
        crashed = true;
        Timeline.Group undertaker = world.timeline.new Group();
        undertaker.start(0, () -> {
            undertaker.interrupt();
            callers.interrupt();
            scheduler.stop();
            counters.close();
        });
    }
}
