package io.counters.clusters;

import io.counters.servers.Server;

/** The faults that signals make of a server which keeps all that it has acknowledged. */
record Signals(Server server) {
    Fault freeze(int weight) {
        return new Fault("frozen node", weight, clients -> {
            int node = anyNode(clients);
            clients.strike(() -> server.freeze(node));
            Thread.sleep(ClientMain.LATE.toMillis());
            server.thaw();
        });
    }

    Fault longFreeze(int weight) {
        return new Fault("frozen past the timeout", weight, clients -> {
            clients.strike(server::freeze);
            clients.expectOutage();
            server.thaw();
        });
    }

    /** The node is back as soon as it can be, so that calls may settle their writes against what it has recovered. */
    Fault kill(int weight) {
        return new Fault("kill -9 and restart", weight, clients -> {
            int node = anyNode(clients);
            clients.strike(() -> server.kill(node));
            server.restart();
        });
    }

    Fault longKill(int weight) {
        return new Fault("kill -9, down past the timeout", weight, clients -> {
            clients.strike(server::kill);
            clients.expectOutage();
            server.restart();
        });
    }

    private int anyNode(Clients clients) {
        return clients.random.nextInt(server.ports().size());
    }
}
