/**
 * Counters, latches, stock and quotas shared between processes. Start at {@link io.counters.Counters}.
 *
 * <p>A name is any non-blank Unicode text of up to 500 bytes in UTF-8; an idempotency key, a task or a hold's id, of
 * up to 256. They are compared exactly. Other text is an {@link IllegalArgumentException}, before any I/O.
 *
 * <p>A write that returns was applied exactly once. Any call that reaches the store can throw
 * {@link io.counters.StoreUnavailableException} or {@link io.counters.StoreRejectedException}, which changed nothing,
 * and a write can throw {@link io.counters.OutcomeUnknownException}. An interrupted call throws the first or the last
 * of these, and leaves the thread's interrupt flag set; a latch's count-down, failure and abort go ahead instead.
 *
 * <p>Round trips are given for a client that has used the name before; its first call also reads, and may create.
 * Concurrent calls on one name share their round trips.
 *
 * <p>The library alone implements the interfaces of this package, and may add methods to them.
 */
@NullMarked
package io.counters;

import org.jspecify.annotations.NullMarked;
