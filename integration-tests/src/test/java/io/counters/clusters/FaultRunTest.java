package io.counters.clusters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.history.Violation;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shows that a fault run can fail. */
@OnLinux
class FaultRunTest {
    @TempDir
    private Path folder;

    @Test
    void aWriteThatTheStoreLosesFailsTheRun() {
        assertThatThrownBy(() -> run(clients -> {
                    clients.expectService();
                    try (Counters behindTheirBacks = DistributedCounters.open(uri())) {
                        behindTheirBacks.atomicLong(Workload.TICKETS).decrement();
                    }
                }))
                .isInstanceOf(Violation.class)
                .hasMessageContaining(Workload.TICKETS);
    }

    @Test
    void aWriteThatSucceedsDuringAnOutageFailsTheRun() {
        assertThatThrownBy(() -> run(clients -> {
                    clients.strike(() -> {});
                    clients.expectService();
                    clients.expectOutage();
                }))
                .hasMessageContainingAll("during an outage", "wrote");
    }

    @Test
    void aClientThatIsNotClosedShowsItsThreadsAndFiles() throws Exception {
        var leftovers = new Leftovers();
        try (Counters counters = DistributedCounters.open(uri());
                var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            counters.atomicLong("n").addAsync(socket.getLocalPort()).join();

            assertThat(leftovers.find())
                    .anyMatch(left -> left.startsWith("counters-"))
                    .anyMatch(left -> left.startsWith("socket:"))
                    .anyMatch(left -> left.endsWith("counters.db"));
        }
    }

    @Test
    void aScheduleFollowsTheWeightsAndLeavesNoKindOut() {
        var common = new Fault("common", 99, clients -> {});
        var rare = new Fault("rare", 1, clients -> {});

        assertThat(Fault.schedule(List.of(common, rare), 0, new Random(1))).containsExactlyInAnyOrder(common, rare);
        assertThat(Fault.schedule(List.of(common, rare), 200, new Random(1)))
                .hasSize(200)
                .filteredOn(rare::equals)
                .hasSize(2);
    }

    private void run(Fault.Action fault) throws Exception {
        new FaultRun("self-check", uri(), 150, List.of(new Fault("planted", 1, fault))).check(1, () -> {});
    }

    private String uri() {
        return "sqlite:" + folder.resolve("counters.db");
    }
}
