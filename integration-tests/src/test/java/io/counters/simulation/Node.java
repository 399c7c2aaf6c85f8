package io.counters.simulation;

import io.counters.Counters;
import io.counters.CountersException;
import io.counters.Subscription;
import io.counters.core.DistributedCounters;
import io.counters.core.Seams;
import io.counters.history.Action;
import io.counters.history.Ending;
import io.counters.history.Invocation;
import io.counters.history.Violation;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** One process: a real client, the threads that call it, and the tracing of their calls. */
final class Node {
    static final Duration TIMEOUT = Duration.ofMillis(200);

    /** A call that is no part of the history, and what it gave if it succeeded. */
    record Answer<T>(TracedCall call, Optional<T> value) {
        Optional<TracedCall> failedCall() {
            return value.isPresent() ? Optional.empty() : Optional.of(call);
        }
    }

    final String site;
    final Counters counters;
    final Link link;
    final Freezer freezer;
    final Timeline.Group callers;
    /** Threads that wait for a latch with no time limit. */
    final Timeline.Group waiters;

    private final World world;
    private final Dice dice;
    private final VirtualScheduler scheduler;
    private final int number;
    private final List<TracedCall> underWay = new ArrayList<>();
    private long skew;
    private boolean open = true;
    private boolean crashed;

    /** Starts a client, whose clock is off by {@code skew} nanoseconds. */
    Node(World world, String site, long skew) {
        this(world, site, skew, builder -> {});
    }

    Node(World world, String site, long skew, Consumer<DistributedCounters.Builder> ownSettings) {
        this.world = world;
        this.site = site;
        dice = world.dice;
        number = world.nodes.size();
        link = new Link(world, world.server(site));
        callers = world.timeline.new Group();
        waiters = world.timeline.new Group();
        setSkew(skew);
        InstantSource clock = () -> world.readClock(this.skew);
        scheduler = new VirtualScheduler(world);
        freezer = scheduler.freezer;
        link.aroundRequests(() -> {
            world.aroundRequests.accept(this);
            freezer.hold();
        });
        DistributedCounters.Builder builder = world.defect == Defect.NO_MARGIN
                ? Seams.builderWithoutMargin(scheduler, dice.random.split())
                : Seams.builder(scheduler, dice.random.split());
        builder.store(link)
                .timeout(TIMEOUT)
                .failFast(world.clientsFailFast)
                .backoff(Duration.ofMillis(2), Duration.ofMillis(40))
                .clock(clock.withZone(ZoneOffset.UTC))
                .meterRegistry(world.meters.registry);
        world.sharedCache.ifPresent(builder::cache);
        world.cleanUp.accept(site, builder);
        ownSettings.accept(builder);
        counters = (world.clientsKnowTheirSites ? builder.site(site) : builder).build();
        world.nodes.add(this);
    }

    void setSkew(long nanos) {
        skew = nanos;
        world.skews.accept(nanos);
        underWay.forEach(call -> call.leastSkew = Math.min(call.leastSkew, nanos));
    }

    /** Returns what its clock would show. */
    Instant now() {
        return world.now().plusNanos(skew);
    }

    boolean isOpen() {
        return open;
    }

    boolean hasCrashed() {
        return crashed;
    }

    void freeze(long nanos) {
        world.note("%s freezes for %.3f ms".formatted(this, nanos / 1e6));
        underWay.forEach(call -> call.frozen = true);
        freezer.freeze(nanos);
    }

    /** Pauses a thread of the application's, and returns false if it was interrupted. */
    boolean sleep(long nanos) {
        try {
            scheduler.sleep(nanos);
            return true;
        } catch (InterruptedException e) {
            return false;
        }
    }

    /** Returns the calls that should end, and have not. */
    List<TracedCall> unanswered() {
        return crashed ? List.of() : underWay;
    }

    /** Makes a call, which gives its result, or nothing if it was refused. */
    TracedCall call(Invocation invocation, Supplier<OptionalLong> body) {
        TracedCall call = begin(invocation, "");
        invoke(call, body)
                .ifPresent(result -> end(call, result.isPresent() ? Ending.OK : Ending.REFUSED, result.orElse(0)));
        return call;
    }

    TracedCall run(Invocation invocation, Runnable body) {
        return call(invocation, () -> {
            body.run();
            return OptionalLong.of(0);
        });
    }

    /** Makes an asynchronous call, without waiting for its future. */
    <T> TracedCall start(Invocation invocation, Supplier<CompletableFuture<T>> body, ToLongFunction<T> result) {
        return start(begin(invocation, ""), body, result);
    }

    private <T> TracedCall start(TracedCall call, Supplier<CompletableFuture<T>> body, ToLongFunction<T> result) {
        invoke(call, body).ifPresent(future -> {
            call.accepted = !crashed;
            var unused = future.whenComplete((value, failure) -> {
                if (failure == null) {
                    end(call, Ending.OK, result.applyAsLong(value));
                } else {
                    fail(call, failure instanceof CompletionException ? failure.getCause() : failure);
                }
            });
        });
        return call;
    }

    /** Makes a call that is no part of the history, and may fail. */
    <T> Optional<T> attempt(String label, Supplier<T> body) {
        return attempt(begin(null, label), body);
    }

    private <T> Optional<T> attempt(TracedCall call, Supplier<T> body) {
        Optional<T> result = invoke(call, body);
        result.ifPresent(value -> end(call, Ending.OK, value instanceof Long given ? given : 0));
        return result;
    }

    /** As {@link #attempt}, but a client that has crashed learns nothing, and the log shows the answer. */
    <T> Answer<T> ask(String label, Supplier<T> body) {
        TracedCall call = begin(null, label);
        Optional<T> result = attempt(call, body).filter(value -> !crashed);
        result.ifPresent(value -> noteAnswer(call, value));
        return new Answer<>(call, result);
    }

    /** As {@link #ask}, without waiting for the future. */
    <T> TracedCall askAsync(String label, Supplier<CompletableFuture<T>> body, Consumer<T> onAnswer) {
        TracedCall call = begin(null, label);
        return start(call, body, value -> {
            if (!crashed) {
                noteAnswer(call, value);
                onAnswer.accept(value);
            }
            return 0;
        });
    }

    private void noteAnswer(TracedCall call, Object value) {
        world.note(this + " gets " + value + " from the call at " + call.began.tick());
    }

    void attempt(String label, Runnable body) {
        attempt(label, () -> {
            body.run();
            return true;
        });
    }

    void sweep() {
        attempt("sweep", () -> counters.admin().sweep())
                .ifPresent(removed -> world.reachedIf(removed > 0, RarePath.SWEEP_REMOVES));
    }

    private TracedCall begin(Invocation invocation, String label) {
        freezer.hold();
        var call = new TracedCall(this, moment(), skew, invocation, label);
        if (!crashed) {
            world.calls.add(call);
            underWay.add(call);
        } else {
            call.ending = Ending.FAILED;
        }
        return call;
    }

    /** Runs the part of a call that holds the thread, which may be interrupted before or during it. */
    private <T> Optional<T> invoke(TracedCall call, Supplier<T> body) {
        Subscription interrupter =
                dice.strikes(Fault.CALLER_INTERRUPTED) ? interruptSoon(() -> call.interrupted = moment()) : () -> {};
        try {
            return Optional.of(body.get());
        } catch (RuntimeException e) {
            fail(call, e);
            return Optional.empty();
        } finally {
            interrupter.close();
            call.flagSet = Thread.interrupted();
            call.returned = crashed ? null : moment();
        }
    }

    private Subscription interruptSoon(Runnable onInterrupt) {
        if (dice.oneIn(3)) {
            onInterrupt.run();
            Thread.currentThread().interrupt();
            return () -> {};
        }
        Timeline.Task caller = world.timeline.currentTask();
        return world.timeline.after(dice.upToMillis(dice.oneIn(4) ? 100 : 6), () -> {
            onInterrupt.run();
            caller.interrupt();
        });
    }

    private void fail(TracedCall call, Throwable failure) {
        Ending ending = Ending.FAILED;
        if (failure instanceof CountersException known) {
            ending = Ending.of(known);
        } else if (open || !(failure instanceof IllegalStateException)) {
            world.timeline.fail(failure);
        }
        call.failure = crashed ? null : failure;
        // A reset that was accepted goes on, whatever becomes of the client that asked for it.
        end(call, call.accepted && call.is(Action.RESET) ? Ending.UNKNOWN : ending, 0);
    }

    private void end(TracedCall call, Ending ending, long result) {
        if (!crashed) {
            underWay.remove(call);
            call.ended = moment();
            call.ending = ending;
            call.result = result;
        }
    }

    private TracedCall.Moment moment() {
        return new TracedCall.Moment(
                world.tick(), world.timeline.now(), link.failures(), world.now(), world.fastestClock());
    }

    /** Closes the client from one thread or two, which may be interrupted. */
    void close() {
        open = false;
        freezer.thaw();
        callers.start(0, () -> closeOnThisThread(false));
        if (dice.oneIn(3)) {
            callers.start(dice.upToMillis(2), () -> closeOnThisThread(true));
        }
    }

    private void closeOnThisThread(boolean second) {
        var call = new TracedCall(this, moment(), skew, null, "close");
        Subscription interrupter = dice.oneIn(3) ? interruptSoon(() -> call.interrupted = moment()) : () -> {};
        counters.close();
        interrupter.close();
        if (Thread.interrupted() != (call.interrupted != null)) {
            throw new Violation("Closing did not keep the interrupt flag of " + this);
        }
        long now = world.timeline.now();
        world.reachedIf(call.interrupted != null && now > call.interrupted.nanos(), RarePath.INTERRUPTED_CLOSE_WAITS);
        world.reachedIf(second && now > call.began.nanos(), RarePath.SECOND_CLOSE_WAITS);
        // The callers that were answered in this instant have yet to run.
        world.timeline.sleep(1);
        if (!underWay.stream().allMatch(TracedCall::mayRunStep)) {
            throw new Violation("Closing returned before these calls had ended: " + underWay);
        }
    }

    /** From now on it sends, hears and records nothing. Its client is closed only so that its threads unwind. */
    void crash() {
        open = false;
        crashed = true;
        world.note(this + " crashes");
        link.sever();
        freezer.thaw();
        callers.start(0, counters::close);
    }

    void crashWithin(int millis) {
        world.timeline.after(dice.upToMillis(millis), () -> {
            if (open) {
                crash();
            }
        });
    }

    @Override
    public String toString() {
        return site + "-" + number;
    }
}
