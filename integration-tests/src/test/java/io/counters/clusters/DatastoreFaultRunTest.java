package io.counters.clusters;

import io.counters.servers.DatastoreEmulator;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnLinux
class DatastoreFaultRunTest {
    @Test
    void countsRightThroughFaults() throws Exception {
        try (var emulator = DatastoreEmulator.pessimistic()) {
            var network = new Network(emulator.proxy());
            List<Fault> faults = List.of(
                    network.lostReplies(94), network.lateReplies(60), network.lateRequests(40), network.blackHole(6));
            new FaultRun("datastore", emulator.uri(emulator.proxy()), 24, faults).check();
        }
    }
}
