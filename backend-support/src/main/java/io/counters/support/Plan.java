package io.counters.support;

import io.counters.CountersException;
import io.counters.spi.ItemResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The requests that lead to one item's answer, each chosen from the reply to the one before. Making a plan sends
 * nothing, so the same code serves an item alone and among others that share its round trips. Run it once.
 *
 * @param <Q> a request, with a place in which whoever sends it leaves the reply or the failure
 * @param <T> the answer
 */
public abstract sealed class Plan<Q, T> {
    private Plan() {}

    /** Returns a plan that needs no request. */
    public static <Q, T> Plan<Q, T> done(T answer) {
        return new Done<>(answer);
    }

    /** Returns a plan that has the request sent, and then goes on with {@code next}, which throws to fail the item. */
    public static <Q, T> Plan<Q, T> after(Q request, Supplier<Plan<Q, T>> next) {
        return new Pending<>(request, next);
    }

    /** Goes on from the answer, at once if there is one already. */
    public <U> Plan<Q, U> then(Function<T, Plan<Q, U>> rest) {
        return this instanceof Pending<Q, T> pending
                ? after(pending.request, () -> pending.next.get().then(rest))
                : rest.apply(((Done<Q, T>) this).answer);
    }

    /** Converts the answer. */
    public <U> Plan<Q, U> map(Function<T, U> conversion) {
        return then(answer -> done(conversion.apply(answer)));
    }

    /** Lets {@code handler} answer, or throw, if any step that is still to come throws this type. */
    public <E extends RuntimeException> Plan<Q, T> recover(Class<E> type, Function<E, T> handler) {
        if (!(this instanceof Pending<Q, T> pending)) {
            return this;
        }
        return after(pending.request, () -> {
            try {
                return pending.next.get().recover(type, handler);
            } catch (RuntimeException e) {
                if (!type.isInstance(e)) {
                    throw e;
                }
                return done(handler.apply(type.cast(e)));
            }
        });
    }

    /** Carries this plan out alone, and throws whatever a step throws. {@code send} is as for {@link #runAll}. */
    public T run(Consumer<List<Q>> send) {
        Plan<Q, T> rest = this;
        while (rest instanceof Pending<Q, T> pending) {
            send.accept(List.of(pending.request));
            rest = pending.next.get();
        }
        return ((Done<Q, T>) rest).answer;
    }

    /**
     * Carries out a plan for each item, side by side, and returns their results in order. A {@link CountersException}
     * from a plan fails only its item.
     *
     * @param send makes one round trip with the next request of every unfinished plan. It leaves failures in the
     *     requests, since what it throws ends the whole call
     */
    public static <I, Q, T> List<ItemResult<T>> runAll(
            List<I> items, Function<I, Plan<Q, T>> start, Consumer<List<Q>> send) {
        List<ItemResult<Plan<Q, T>>> states = new ArrayList<>(items.size());
        items.forEach(item -> states.add(ItemResult.of(() -> start.apply(item))));
        while (true) {
            List<Q> requests = new ArrayList<>(states.size());
            for (ItemResult<Plan<Q, T>> state : states) {
                if (isPending(state)) {
                    requests.add(((Pending<Q, T>) state.get()).request);
                }
            }
            if (requests.isEmpty()) {
                return states.stream().map(Plan::result).toList();
            }
            send.accept(requests);
            states.replaceAll(state -> isPending(state) ? ItemResult.of(((Pending<Q, T>) state.get()).next) : state);
        }
    }

    private static <Q, T> boolean isPending(ItemResult<Plan<Q, T>> state) {
        return state instanceof ItemResult.Answered && state.get() instanceof Pending;
    }

    private static <Q, T> ItemResult<T> result(ItemResult<Plan<Q, T>> ended) {
        return ItemResult.of(() -> ((Done<Q, T>) ended.get()).answer);
    }

    private static final class Done<Q, T> extends Plan<Q, T> {
        final T answer;

        Done(T answer) {
            this.answer = answer;
        }
    }

    private static final class Pending<Q, T> extends Plan<Q, T> {
        final Q request;
        final Supplier<Plan<Q, T>> next;

        Pending(Q request, Supplier<Plan<Q, T>> next) {
            this.request = request;
            this.next = next;
        }
    }
}
