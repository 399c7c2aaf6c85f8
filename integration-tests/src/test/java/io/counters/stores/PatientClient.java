package io.counters.stores;

import io.counters.core.DistributedCounters;
import java.time.Duration;

/** A client whose calls outlast a busy machine, and the creation of HBase's table. */
public final class PatientClient {
    private PatientClient() {}

    public static DistributedCounters.Builder builder() {
        return DistributedCounters.builder().timeout(Duration.ofMinutes(2));
    }
}
