package io.counters.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.HoldState;
import io.counters.Stock;
import io.counters.StockOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A faster clock can write a mark anew between a client's reading it and the refusal of that client's change. */
class ReplacedMarkTest {
    private static final Duration TIME = Duration.ofMinutes(1);
    private static final StockOptions OPTIONS = StockOptions.defaults().withInitialAmount(5);

    @Test
    void aHoldThatIsConfirmedMeanwhileIsNotSaidToHaveLapsed() {
        var world = new World(1, Defect.NONE);
        world.dice.stopFaults();
        List<HoldState> told = new ArrayList<>();

        world.timeline.run(() -> {
            var fast = new Node(world, World.EAST, 0);
            var slow = new Node(world, World.EAST, MILLISECONDS.toNanos(-500));
            Stock stock = fast.counters.stock("seats", OPTIONS);
            stock.release("id");
            world.leapTo(world.now().plus(OPTIONS.keyRetention()).toEpochMilli());
            slow.link.slowChanges(MILLISECONDS.toNanos(20));
            fast.callers.start(MILLISECONDS.toNanos(5), () -> {
                stock.hold("id", 2, TIME);
                told.add(stock.confirm("id").state());
            });
            told.add(slow.counters.stock("seats", OPTIONS).hold("id", 2, TIME).state());
            world.openNodes().forEach(Node::close);
        });

        assertThat(told).containsExactly(HoldState.CONFIRMED, HoldState.CONFIRMED);
    }
}
