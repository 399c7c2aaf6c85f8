package io.counters.core.copy;

import io.counters.CopyMismatch;
import io.counters.CounterKind;
import io.counters.StoreRejectedException;
import io.counters.core.text.Text;

/** One line of a report. */
record Mismatch(CounterKind kind, String name, CopyMismatch.Reason reason, String detail) implements CopyMismatch {
    static Mismatch of(CounterKey key, Reason reason, String detail) {
        return new Mismatch(
                key.kind(),
                key.name(),
                reason,
                key.site()
                        .map(site -> detail + " (site " + Text.quoted(site) + ")")
                        .orElse(detail));
    }

    static Mismatch damaged(CounterKey key, String side, StoreRejectedException cause) {
        return of(key, Reason.DAMAGED, "in the " + side + ": " + cause.getMessage());
    }

    Mismatch as(Reason other) {
        return new Mismatch(kind, name, other, detail);
    }

    @Override
    public String toString() {
        return kind + " " + Text.quoted(name) + " " + reason + ": " + detail;
    }
}
