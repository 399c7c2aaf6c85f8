package io.counters.tck;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Two sites, and the records on their way between them, which arrive only when a test says so and in any order. */
final class Replication {
    private record Shipment(SiteStore to, SiteStore.Update update) {}

    private final List<Shipment> underWay = Collections.synchronizedList(new ArrayList<>());
    private final List<SiteStore> sites = new ArrayList<>();
    private final Random random;

    Replication(Random random, String first, String second) {
        this.random = random;
        sites.add(new SiteStore(first, update -> underWay.add(new Shipment(site(1), update))));
        sites.add(new SiteStore(second, update -> underWay.add(new Shipment(site(0), update))));
    }

    SiteStore site(int index) {
        return sites.get(index);
    }

    /** Delivers one record, picked at random, and returns false if none was under way. */
    boolean deliverOne() {
        if (underWay.isEmpty()) {
            return false;
        }
        Shipment shipment = underWay.remove(random.nextInt(underWay.size()));
        shipment.to().receive(shipment.update());
        return true;
    }

    /** Delivers everything, running the check after each record. */
    void catchUp(Runnable check) {
        while (deliverOne()) {
            check.run();
        }
    }

    void catchUp() {
        catchUp(() -> {});
    }
}
