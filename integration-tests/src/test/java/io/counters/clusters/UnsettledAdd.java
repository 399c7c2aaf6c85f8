package io.counters.clusters;

import static io.counters.tck.Fault.LOSE_REPLY;
import static io.counters.tck.Fault.OUTAGE;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.servers.BareStore;
import io.counters.tck.FaultyStore;
import java.util.concurrent.CompletableFuture;

/** An increment whose reply is lost, by a client that then cannot reach the store until it is told to settle. */
final class UnsettledAdd implements AutoCloseable {
    private final String name;
    private final FaultyStore network;
    private final Counters client;
    private CompletableFuture<Long> value;

    UnsettledAdd(String uri, String name) {
        this.name = name;
        network = FaultyStore.wrapping(BareStore.open(uri));
        client = DistributedCounters.builder()
                .store(network)
                .timeout(Failover.PATIENCE)
                .build();
    }

    /** Creates the counter, so that the client's next request is the add. */
    void create() {
        client.atomicLong(name).start();
    }

    void send() {
        network.onNextWrite(LOSE_REPLY);
        network.always(OUTAGE);
        value = client.atomicLong(name).addAsync(1);
    }

    /** Sends it, and waits until another client sees it. */
    void send(Counters witness) {
        send();
        Clients.await("the add to apply", () -> witness.atomicLong(name).get() == 1);
    }

    /** Returns what the call then gives. */
    long settle() {
        assertThat(value).isNotDone();
        network.heal();
        return value.join();
    }

    @Override
    public void close() {
        network.heal();
        client.close();
        network.close();
    }
}
