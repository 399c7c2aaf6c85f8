package io.counters.core.quota;

import io.counters.CounterKind;
import io.counters.Quota;
import io.counters.QuotaDecision;
import io.counters.core.call.Call;
import io.counters.core.store.Keys;
import io.counters.core.text.Subject;
import io.counters.core.write.Engine;
import io.counters.core.write.KeyedAdd;
import io.counters.spi.Cell;
import io.micrometer.core.instrument.Counter;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Each request is refused from memory, or is one operation on one cell. */
final class QuotaHandle implements Quota {
    private static final String TRY_ACQUIRE = "try_acquire";

    /** What all of one client's handles share. */
    record Shared(RecentRefusals refusals, Counter allowed, Counter refused) {}

    private final Engine engine;
    private final Shared shared;
    private final Subject subject;
    private final String key;
    private final QuotaPlan plan;

    QuotaHandle(Engine engine, Shared shared, String name, QuotaPlan plan) {
        this.engine = engine;
        this.shared = shared;
        this.subject = Subject.of(CounterKind.QUOTA, name);
        this.key = engine.keys().of(Keys.Kind.QUOTA, name);
        this.plan = plan;
    }

    @Override
    public QuotaDecision tryAcquire(long amount) {
        return engine.calls().sync(subject, TRY_ACQUIRE, acquiring(amount, Optional.empty()));
    }

    @Override
    public QuotaDecision tryAcquire(long amount, String idempotencyKey) {
        return engine.calls().sync(subject, TRY_ACQUIRE, acquiring(amount, keyed(amount, idempotencyKey)));
    }

    @Override
    public CompletableFuture<QuotaDecision> tryAcquireAsync(long amount) {
        return engine.calls().async(subject, TRY_ACQUIRE, acquiring(amount, Optional.empty()));
    }

    @Override
    public CompletableFuture<QuotaDecision> tryAcquireAsync(long amount, String idempotencyKey) {
        return engine.calls().async(subject, TRY_ACQUIRE, acquiring(amount, keyed(amount, idempotencyKey)));
    }

    @Override
    public long remaining() {
        return engine.calls()
                .sync(
                        subject,
                        "remaining",
                        call -> engine.reads()
                                .read(call, key)
                                .thenApply(found -> found.map(cell -> remainingIn(call, cell))
                                        .orElse(plan.options().limit())));
    }

    private long remainingIn(Call call, Cell cell) {
        return plan.allowance(call, cell::attribute, engine.context().now())
                .writtenAt(cell.updatedAt())
                .remaining(cell.value());
    }

    private Optional<KeyedAdd> keyed(long amount, String idempotencyKey) {
        return Optional.of(new KeyedAdd(idempotencyKey, amount, plan.options().keyRetention()));
    }

    private Function<Call, CompletableFuture<QuotaDecision>> acquiring(long amount, Optional<KeyedAdd> once) {
        if (amount < 1) {
            throw new IllegalArgumentException("The amount to take from " + subject + " must be at least 1, but is "
                    + amount + "; remaining() looks without taking");
        }
        return call -> {
            // Only the store knows whether a key is a repeat.
            Optional<Decision> refusal = once.isPresent()
                    ? Optional.empty()
                    : shared.refusals().find(subject.name(), plan.options(), amount);
            return refusal.map(CompletableFuture::completedFuture)
                    .orElseGet(() -> ask(new Acquisition(call, key, plan, amount, once)))
                    .thenApply(this::counted);
        };
    }

    private CompletableFuture<Decision> ask(Acquisition request) {
        long deletions = shared.refusals().deletions();
        return engine.queues().submit(request.call(), key, request).thenApply(verdict -> {
            shared.refusals().learn(subject.name(), verdict, deletions);
            long value = verdict.value().get();
            return verdict.allowed()
                    ? new Decision(true, verdict.allowance().remaining(value), Optional.empty())
                    : verdict.allowance().refusal(value, request.amount());
        });
    }

    private QuotaDecision counted(Decision decision) {
        (decision.allowed() ? shared.allowed() : shared.refused()).increment();
        return decision;
    }

    @Override
    public String toString() {
        return subject.toString();
    }
}
