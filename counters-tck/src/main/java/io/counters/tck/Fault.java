package io.counters.tck;

import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;

/**
 * What a {@link FaultyStore} can do to a request. Where no answer comes, a write fails with
 * {@link OutcomeUnknownException} and a read with {@link StoreUnavailableException}, as on a real store.
 */
public enum Fault {
    /** The store never sees the request, and the sender cannot tell. */
    LOSE_REQUEST,
    /** The store carries the request out, and no answer comes. */
    LOSE_REPLY,
    /** The store gets the request twice, and the sender gets the second answer. */
    DUPLICATE,
    /** The request fails at once with {@link StoreUnavailableException}, as against a closed port. */
    OUTAGE,
    /** The request blocks. It goes ahead on {@link FaultyStore#heal()}, or is lost when its deadline comes first. */
    FREEZE,
    /** The request fails at once with {@link StoreRejectedException}, as with a wrong password or a full disk. */
    REJECT
}
