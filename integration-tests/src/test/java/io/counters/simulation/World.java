package io.counters.simulation;

import io.counters.history.Ending;
import io.counters.history.Invocation;
import io.counters.history.Operation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** What the parts of one run share, and its history, whose times count the starts and ends of calls. */
final class World {
    private static final Instant BEGINNING = Instant.parse("2030-01-01T00:00:00Z");

    final Timeline timeline = new Timeline();
    final Dice dice;
    final Server server;
    final List<Operation> history = new ArrayList<>();
    private long ticks;

    World(long seed, Defect defect) {
        dice = new Dice(seed);
        server = new Server(defect, dice.oneIn(2), dice.oneIn(2));
    }

    Instant now() {
        return BEGINNING.plusNanos(timeline.now());
    }

    int begin(Invocation call) {
        history.add(Operation.unfinished(call, ticks++));
        return history.size() - 1;
    }

    void end(int id, Ending ending, long result) {
        Operation begun = history.get(id);
        history.set(id, new Operation(begun.call(), begun.start(), ticks++, ending, result));
    }

    /** Records something that the store is seen to have done. */
    void happened(Invocation event) {
        end(begin(event), Ending.OK, 0);
    }
}
