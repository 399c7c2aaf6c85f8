package io.counters.core.latch;

import io.counters.core.call.Call;
import io.counters.core.write.Draft;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** A latch of one site. Its head takes writes from every worker, so it can hold a final step. */
sealed interface DcLatch extends Latch permits SiteLatch, ShardedLatch {
    /** What a caller of the step needs to know, from one read. */
    record Look(boolean isOpen, StepRecord step, Instant lastReport) {}

    /** Reads the latch, and fails if it is aborted. */
    CompletableFuture<Look> look(Call call);

    /** Returns whether a latch that was seen open still is, in the draft of its head. */
    boolean isStillOpen(Draft head);

    /** Changes the head, as a write that puts expiry off. The change must be safe to repeat. */
    CompletableFuture<Boolean> changeHead(Call call, Predicate<Draft> change);
}
