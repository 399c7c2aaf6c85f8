package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.counters.CounterKind;
import io.counters.history.Violation;
import java.util.List;

/** Another workload in the east, while the west reads and sweeps a lagging replica, with clocks that may be fast. */
final class ReplicaWorkload implements Workload {
    private final World world;
    private final CounterWorkload writers;

    ReplicaWorkload(World world, CounterWorkload writers) {
        this.world = world;
        this.writers = writers;
        world.replicate();
        world.clientsKnowTheirSites = world.defect != Defect.NO_SITE;
    }

    @Override
    public boolean spansSites() {
        return true;
    }

    @Override
    public long firstSkew() {
        return world.dice.oneIn(3) ? MILLISECONDS.toNanos(world.dice.between(0, 300)) : 0;
    }

    @Override
    public void step(Node node) {
        if (node.site.equals(World.EAST)) {
            writers.step(node);
            return;
        }
        switch (world.dice.between(0, 5)) {
            case 0, 1 -> node.sweep();
            case 2 -> {
                CounterKind kind = world.dice.among(List.of(CounterKind.values()));
                node.attempt("list", () -> node.counters.admin().list(kind, "").count());
            }
            default -> writers.readReplica(node);
        }
    }

    @Override
    public void finish(Node node) {
        if (node.site.equals(World.EAST)) {
            writers.finish(node);
        } else {
            world.catchUp();
            writers.finishAtReplica(node);
        }
    }

    @Override
    public void completeHistory() {
        writers.completeHistory();
    }

    @Override
    public void check() {
        for (Write write : world.writes) {
            if (!write.site().equals(World.EAST)) {
                throw new Violation("A site that only reads and sweeps changed the other's counter: " + write);
            }
        }
        if (!world.server(World.WEST).marksReclaimed.isEmpty()) {
            throw new Violation("A site that only reads and sweeps changed the other's counter: it removed keys");
        }
        writers.check();
    }
}
