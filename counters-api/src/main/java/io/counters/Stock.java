package io.counters;

import java.time.Duration;

/**
 * An amount that is sold in two steps: held, and then confirmed or released. A hold that is neither lapses, with no
 * background job. Thread-safe and linearizable.
 *
 * <p>Each method is one atomic step. It costs one or two round trips, and more under contention or for an extended hold, however many
 * holds there are. Any call can be repeated, from any process and in any order, until the
 * {@linkplain StockOptions#withKeyRetention key retention} after the hold's time; that is also the way on after an
 * {@link OutcomeUnknownException}. A call on a hold returns what is then in force, which may not be what it asked for.
 *
 * <p>An id follows the rules of an idempotency key. The first write creates the stock. With
 * {@link StockOptions#mustExist()}, a call that finds it absent throws {@link CounterNotFoundException} instead. While
 * it is the target of an unfinished copy, any call with an id or a key throws {@link CounterNotWritableException}.
 */
public interface Stock {
    /** Creates the stock now, if it is absent, and returns this handle. */
    Stock start();

    /** Returns the amounts, with lapsed holds given back. An absent stock has this handle's initial amount. */
    StockLevel level();

    /**
     * Puts {@code amount} in, as a restock or a refund, or writes it off if it is negative, once per key.
     *
     * @return true if it is counted, now or before; false if too little is available, which does not use the key up
     * @throws IllegalArgumentException if the amount is zero, or the key was used with another
     * @throws CounterOutOfRangeException if all that was put in would not fit a {@code long}
     */
    boolean add(long amount, String idempotencyKey);

    /**
     * Sets {@code amount} aside for {@code time}. The hold lapses no sooner than that, and later by at most a sixteenth
     * of it or 100 ms. If the id is known, nothing is taken and its time stays as it is.
     *
     * @return any state but {@link HoldState#NOT_FOUND}
     * @throws IllegalArgumentException if the amount is not positive, the time is not from 1 ms to 30 days, or the id
     *     was used with another amount
     */
    Hold hold(String id, long amount, Duration time);

    /** Sells the held amount. Deliver only if the result is {@link HoldState#CONFIRMED}. */
    Hold confirm(String id);

    /**
     * Gives the held amount back. If the id is not known, the release is recorded, and a hold that arrives within the
     * key retention takes nothing.
     */
    Hold release(String id);

    /**
     * Makes a hold that has not ended last until at least {@code time} from now. It never shortens one. A hold
     * can be moved 8 times; a call that finds it long enough already does not count.
     *
     * @throws IllegalArgumentException if the time is not from 1 ms to 30 days
     * @throws IllegalStateException if it would be the ninth time; the hold stays as it is
     */
    Hold extend(String id, Duration time);

    /** Returns what is in force for this id. It creates nothing, and writes only to store a lapse. */
    Hold lookUp(String id);
}
