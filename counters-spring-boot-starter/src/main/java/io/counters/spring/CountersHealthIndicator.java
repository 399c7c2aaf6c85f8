package io.counters.spring;

import io.counters.ConnectionState;
import io.counters.Counters;
import io.counters.CountersException;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Up if a read succeeds. A client that knows the store to be away says so at once, and is probing it already. */
record CountersHealthIndicator(Counters counters) implements HealthIndicator {
    @Override
    public Health health() {
        ConnectionState state = counters.connectionState();
        Health.Builder health =
                state == ConnectionState.DISCONNECTED || state == ConnectionState.CLOSED ? Health.down() : read();
        return health.withDetail("state", counters.connectionState()).build();
    }

    private Health.Builder read() {
        try {
            counters.atomicLong("health-check").get();
            return Health.up();
        } catch (CountersException e) {
            return Health.down(e);
        }
    }
}
