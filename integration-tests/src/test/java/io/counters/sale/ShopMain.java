package io.counters.sale;

import io.counters.Counters;
import io.counters.Stock;
import io.counters.StockOptions;
import io.counters.processes.Tasks;
import io.counters.servers.BareStore;
import io.counters.stores.PatientClient;
import io.counters.tck.Fault;
import io.counters.tck.FaultyStore;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Random;

/** A process that serves {@link Visit}s, and loses some of its store's replies. Its arguments are the store and the stock. */
final class ShopMain {
    enum Event {
        /** With the visit, the buyer and the state of the hold. */
        TOLD,
        /** With the number of writes that took effect and whose replies were lost. */
        LOST_REPLIES
    }

    static final String COUNT_LOST_REPLIES = "count";

    private static final int LOSE_ONE_IN = 5;

    private ShopMain() {}

    public static void main(String[] arguments) {
        var store = FaultyStore.wrapping(BareStore.open(arguments[0]));
        var meters = new SimpleMeterRegistry();
        Counters counters =
                PatientClient.builder().store(store).meterRegistry(meters).build();
        Stock seats = counters.stock(arguments[1], StockOptions.defaults().mustExist());
        seats.level();
        store.oneIn(LOSE_ONE_IN, Fault.LOSE_REPLY, new Random().nextLong());
        Tasks.serve(task -> {
            if (task.equals(COUNT_LOST_REPLIES)) {
                Tasks.report(Event.LOST_REPLIES, String.valueOf(settledAsApplied(meters)));
            } else {
                String[] words = task.split(" ", 2);
                Visit.valueOf(words[0])
                        .make(seats, words[1], hold -> Tasks.report(Event.TOLD, task + " " + hold.state()));
            }
        });
    }

    private static long settledAsApplied(MeterRegistry meters) {
        return (long) meters.find("counters.settlements").tag("outcome", "applied").counters().stream()
                .mapToDouble(Counter::count)
                .sum();
    }
}
