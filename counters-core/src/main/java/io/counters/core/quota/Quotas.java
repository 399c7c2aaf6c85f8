package io.counters.core.quota;

import io.counters.CounterKind;
import io.counters.Quota;
import io.counters.QuotaDescription;
import io.counters.QuotaOptions;
import io.counters.core.call.Context;
import io.counters.core.store.Keys;
import io.counters.core.text.Subject;
import io.counters.core.write.Engine;
import java.util.Objects;
import java.util.Optional;

/** One client's quotas, also for its views with other timeouts. Thread-safe. */
public final class Quotas {
    private final QuotaHandle.Shared shared;

    public Quotas(Context context) {
        this.shared = new QuotaHandle.Shared(
                new RecentRefusals(context),
                context.meters().counter("counters.quota.allowed", "Requests that a quota allowed, repeats included"),
                context.meters().counter("counters.quota.refused", "Requests that a quota refused"));
    }

    public Quota handle(Engine engine, String name, QuotaOptions options) {
        return new QuotaHandle(engine, shared, name, QuotaPlan.of(Objects.requireNonNull(options, "options")));
    }

    public static Optional<QuotaDescription> describe(Engine engine, String name) {
        Subject subject = Subject.of(CounterKind.QUOTA, name);
        String key = engine.keys().of(Keys.Kind.QUOTA, name);
        return engine.calls()
                .blocking(
                        subject,
                        "describe",
                        call -> engine.cells()
                                .read(call, key)
                                .map(cell -> Usage.of(cell, engine.context().now())));
    }

    /** Is called once the quota may have been deleted, so that it is not refused from memory. */
    public void forget(String name) {
        shared.refusals().forget(name);
    }
}
