package io.counters.tck;

import static java.util.Objects.requireNonNull;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import io.counters.spi.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** The way from a {@link FaultyStore} to the store behind it: picks what befalls each request, and carries that out. */
final class Network {
    private sealed interface Event {}

    private record Fail(Fault fault) implements Event {}

    private record Hold(HeldWrite write) implements Event {}

    private record Around(Runnable before, Runnable after) implements Event {}

    private record Rule(Predicate<Request> matches, Event event) {}

    private static final Event NOTHING = new Around(() -> {}, () -> {});

    private final List<Rule> oneOffs = new ArrayList<>();
    private final List<Rule> standing = new ArrayList<>();
    private final List<Consumer<Request>> observers = new CopyOnWriteArrayList<>();
    private volatile CountDownLatch thaw = new CountDownLatch(1);

    synchronized void once(Predicate<Request> matches, Fault fault) {
        oneOffs.add(new Rule(matches, new Fail(requireNonNull(fault))));
    }

    synchronized void whenever(Predicate<Request> matches, Fault fault) {
        standing.add(new Rule(matches, new Fail(requireNonNull(fault))));
    }

    synchronized HeldWrite hold(Predicate<Request> matches) {
        HeldWrite write = new HeldWrite();
        oneOffs.add(new Rule(matches, new Hold(write)));
        return write;
    }

    /** Runs the action on the sender's thread, before the next such request reaches the store. */
    synchronized void before(Predicate<Request> matches, Runnable action) {
        oneOffs.add(new Rule(matches, new Around(action, () -> {})));
    }

    /** Runs the action on the sender's thread, when the store has answered the next such request. */
    synchronized void after(Predicate<Request> matches, Runnable action) {
        oneOffs.add(new Rule(matches, new Around(() -> {}, action)));
    }

    /** Lets the next such request through, runs the action, and loses the reply. */
    void loseReplyAfter(Predicate<Request> matches, Runnable action) {
        after(matches, () -> {
            action.run();
            throw new OutcomeUnknownException("simulated loss of the reply");
        });
    }

    /** Shows every later request to the observer, on the sender's thread. */
    void observe(Consumer<Request> observer) {
        observers.add(observer);
    }

    synchronized void heal() {
        oneOffs.clear();
        standing.clear();
        thaw.countDown();
        thaw = new CountDownLatch(1);
    }

    <T> T send(Request request, Deadline deadline, Function<Deadline, T> call) {
        Event event;
        CountDownLatch thawed;
        synchronized (this) {
            event = pick(request);
            thawed = thaw;
        }
        observers.forEach(observer -> observer.accept(request));
        if (event instanceof Hold hold) {
            hold.write().hold(call);
            throw request.unanswered("simulated delay of the request");
        }
        if (event instanceof Around around) {
            around.before().run();
            T answer = call.apply(deadline);
            around.after().run();
            return answer;
        }
        return switch (((Fail) event).fault()) {
            case LOSE_REQUEST -> throw request.unanswered("simulated loss of the request");
            case LOSE_REPLY -> {
                var unused = call.apply(deadline);
                throw request.unanswered("simulated loss of the reply");
            }
            case DUPLICATE -> {
                var unused = call.apply(deadline);
                yield resend(request, deadline, call);
            }
            case OUTAGE -> throw new StoreUnavailableException("simulated outage");
            case REJECT -> throw new StoreRejectedException("simulated rejection");
            case FREEZE -> {
                if (!opensInTime(thawed, deadline)) {
                    throw request.unanswered("simulated freeze");
                }
                yield call.apply(deadline);
            }
        };
    }

    private Event pick(Request request) {
        for (int i = 0; i < oneOffs.size(); i++) {
            if (oneOffs.get(i).matches().test(request)) {
                return oneOffs.remove(i).event();
            }
        }
        for (Rule rule : standing) {
            if (rule.matches().test(request)) {
                return rule.event();
            }
        }
        return NOTHING;
    }

    private static <T> T resend(Request request, Deadline deadline, Function<Deadline, T> call) {
        // The first copy may have written, so nothing that says "this request wrote nothing" can be passed on.
        T answer;
        try {
            answer = call.apply(deadline);
        } catch (CountersException e) {
            throw request.unanswered("the simulated duplicate failed: " + e.getMessage());
        }
        if (answer instanceof Outcome.Conflict
                || answer instanceof Outcome.Gone
                || answer instanceof Outcome.Forgotten) {
            throw request.unanswered("the simulated duplicate came too late");
        }
        return answer;
    }

    private static boolean opensInTime(CountDownLatch latch, Deadline deadline) {
        try {
            return latch.await(deadline.remainingMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
