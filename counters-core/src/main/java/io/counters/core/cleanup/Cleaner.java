package io.counters.core.cleanup;

import io.counters.Subscription;
import io.counters.core.call.Context;
import io.counters.core.cleanup.Lease.State;
import io.counters.core.store.Keys;
import io.counters.core.text.Subject;
import io.counters.core.thread.Scheduler;
import io.counters.core.write.Draft;
import io.counters.core.write.Engine;
import io.counters.core.write.IfAbsent;
import io.counters.core.write.Operation;
import io.counters.spi.NewCell;
import io.counters.spi.ReclaimScope;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One client's background clean-up. It looks at the lease cell now and then, and runs a {@link Term} while it holds the
 * lease. All its work goes through an engine of its own, whose clock is a margin behind the time that the clients agree
 * on. So every path that removes a record, however it judges expiry, keeps the margin. Thread-safe.
 */
public final class Cleaner {
    private static final String HOLDER = "holder";
    private static final String RIVAL = "rival";
    private static final String PROGRESS = "progress";

    /**
     * What a cleaner is built from.
     *
     * @param engines makes an engine with this clock, whose calls and errors are no part of the client's
     * @param rules makes the rules for such an engine
     */
    public record Parts(Function<Clock, Engine> engines, BiFunction<Engine, ReclaimScope, Sweep> rules) {}

    private record Look(State found, State left) {}

    /** What only a client that has lived for an interval needs. */
    private record Started(Engine engine, Lease lease) {}

    private final Context context;
    private final Subject namespace;
    private final String key;
    private final Parts parts;
    private final Timing timing;
    private final OtherClocks otherClocks;
    private final Term.Shared shared;
    private @Nullable Started started;
    private @Nullable Term term;
    private Subscription timer = () -> {};
    private boolean stopped;

    private Cleaner(Engine client, Subject namespace, Duration interval, Duration margin, boolean shared, Parts parts) {
        this.context = client.context();
        this.namespace = namespace;
        this.key = client.keys().of(Keys.Kind.CLEAN_UP, client.site().name());
        this.parts = parts;
        this.timing = new Timing(interval.toNanos());
        this.otherClocks = new OtherClocks(timing);
        this.shared = new Term.Shared(
                timing,
                new SiteRule(client.site(), shared),
                new Margin(margin),
                new Reports(client, namespace, interval),
                this::agreedTime);
    }

    /** Does nothing more for one interval. {@code shared} says whether it cleans counters as well as latches. */
    public static Cleaner start(
            Engine client, Subject namespace, Duration interval, Duration margin, boolean shared, Parts parts) {
        Cleaner cleaner = new Cleaner(client, namespace, interval, margin, shared, parts);
        cleaner.lookAfter(interval.toNanos());
        return cleaner;
    }

    private Instant agreedTime() {
        return otherClocks.now(context.now(), context.nanoTime());
    }

    private synchronized void lookAfter(long nanos) {
        if (!stopped) {
            Scheduler scheduler = context.scheduler();
            timer = scheduler.schedule(nanos, () -> scheduler.execute(Scheduler.Pool.CLEAN_UP, this::look));
        }
    }

    private synchronized Optional<Started> unlessStopped() {
        if (started == null && !stopped) {
            InstantSource behind = () -> shared.margin().before(agreedTime());
            Engine engine = parts.engines().apply(behind.withZone(ZoneOffset.UTC));
            engine.health().onError(shared.reports()::failed);
            started = new Started(
                    engine, new Lease(context.token(), shared.sites().shared(), timing));
        }
        return stopped ? Optional.empty() : Optional.ofNullable(started);
    }

    private void look() {
        long wait = timing.untilLook(context.random());
        try {
            wait = Math.min(wait, unlessStopped().map(this::look).orElse(wait));
        } catch (RuntimeException e) {
            // With no stamps there is no check on this client's clock, so it does not clean without the lease.
            endTerm();
            otherClocks.lookFailed();
            shared.reports().failed(e);
        }
        lookAfter(wait);
    }

    /** Returns the longest that the next look can wait. */
    private long look(Started with) {
        Lease lease = with.lease();
        Engine engine = with.engine();
        // A slow clock would hold clean-up back for as long as it held the lease.
        boolean mayHold = !otherClocks.areAllAheadOf(context.now(), context.nanoTime());
        Lease.Plan plan = lease.plan(context.now(), context.nanoTime(), mayHold, progress());
        Operation<Look> operation = Operation.of(
                draft -> apply(plan, draft),
                now -> new IfAbsent.StartFrom<>(new NewCell(key, 0, Map.of(), now, Optional.empty())));
        Look look =
                engine.calls().sync(namespace, "lease", call -> engine.queues().prepare(call, key, operation));
        long now = context.nanoTime();
        otherClocks.looked(lease.looked(look.found(), look.left(), now), now);
        Progress saved = Progress.parse(look.left().progress());
        shared.reports().recorded(saved);

        boolean holds = mayHold && lease.isOwn(look.left());
        if (!holds || !lease.isOwn(look.found())) {
            endTerm();
        }
        if (!holds) {
            return lease.untilLapse(now) > 0 ? lease.untilLapse(now) : Long.MAX_VALUE;
        }
        if (otherClocks.haveHadTimeToShow()) {
            beginTerm(engine, saved);
        }
        return timing.untilRenewal();
    }

    /** Having read each attribute, the change is a compare-and-set on all of them. */
    private static Look apply(Lease.Plan plan, Draft draft) {
        State found = new State(draft.attribute(HOLDER), draft.attribute(RIVAL), draft.attribute(PROGRESS));
        State next = plan.next(found);
        write(draft, HOLDER, next.holder());
        write(draft, RIVAL, next.rival());
        write(draft, PROGRESS, next.progress());
        return new Look(found, next);
    }

    private static void write(Draft draft, String attribute, String text) {
        if (!draft.attribute(attribute).equals(text)) {
            draft.setAttribute(attribute, text);
        }
    }

    private synchronized Optional<Progress> progress() {
        return Optional.ofNullable(term).map(Term::progress);
    }

    private synchronized void beginTerm(Engine engine, Progress saved) {
        if ((term == null || term.hasEnded()) && !stopped) {
            term = new Term(shared, scope -> parts.rules().apply(engine, scope), saved);
            context.scheduler().execute(Scheduler.Pool.CLEAN_UP, term::run);
        }
    }

    private synchronized void endTerm() {
        if (term != null) {
            term.end();
            term = null;
        }
    }

    /** Starts nothing more, and does not block. Closing the scheduler then interrupts the requests under way. */
    public synchronized void stop() {
        stopped = true;
        shared.reports().close();
        timer.close();
        endTerm();
        if (started != null) {
            started.engine().queues().close();
            started.engine().reads().close();
        }
    }
}
