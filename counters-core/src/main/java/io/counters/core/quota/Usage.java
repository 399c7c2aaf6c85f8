package io.counters.core.quota;

import io.counters.QuotaDescription;
import io.counters.QuotaOptions;
import io.counters.spi.Cell;
import io.counters.spi.StoredFormat;
import java.time.Instant;
import java.util.Optional;

/** A quota under its stored plan. */
record Usage(
        long value,
        long remaining,
        Optional<Instant> fullAt,
        QuotaOptions options,
        Instant createdAt,
        Instant updatedAt,
        Optional<Instant> expiresAt)
        implements QuotaDescription {
    static QuotaDescription of(Cell cell, Instant now) {
        QuotaOptions plan = QuotaPlan.parse(cell.attribute(QuotaPlan.ATTRIBUTE)).options();
        Allowance allowance = StoredFormat.decode(Allowance.of(plan, cell::attribute, now)
                .map(stored -> stored.writtenAt(cell.updatedAt()))::orElseThrow);
        long used = allowance.used(cell.value());
        return new Usage(
                used,
                allowance.remaining(cell.value()),
                used == 0 ? Optional.empty() : Optional.of(allowance.whenFits(cell.value(), plan.limit())),
                plan,
                cell.createdAt(),
                cell.updatedAt(),
                cell.expiresAt());
    }
}
