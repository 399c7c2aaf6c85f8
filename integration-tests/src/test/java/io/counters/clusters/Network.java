package io.counters.clusters;

import io.counters.servers.FaultyProxy;

/** The faults of a proxy between the clients and their store. */
record Network(FaultyProxy proxy) {
    private static final int REPLIES_TO_LOSE = 6;

    Fault lostReplies(int weight) {
        return new Fault("lost replies", weight, clients -> {
            int before = proxy.droppedReplies();
            clients.strike(() -> proxy.dropOneReplyIn(3, clients.random.nextLong()));
            Clients.await("replies to be lost", () -> proxy.droppedReplies() >= before + REPLIES_TO_LOSE);
            proxy.heal();
        });
    }

    Fault lateReplies(int weight) {
        return late("late replies", weight, proxy::holdReplies);
    }

    Fault lateRequests(int weight) {
        return late("late requests", weight, proxy::holdRequests);
    }

    Fault blackHole(int weight) {
        return new Fault("no traffic passes", weight, clients -> {
            clients.strike(proxy::blackHole);
            clients.expectOutage();
            proxy.heal();
        });
    }

    private Fault late(String name, int weight, Runnable hold) {
        return new Fault(name, weight, clients -> {
            clients.strike(hold);
            Clients.await("traffic to be held", () -> proxy.held() > 0);
            Thread.sleep(ClientMain.LATE.toMillis());
            proxy.heal();
        });
    }
}
