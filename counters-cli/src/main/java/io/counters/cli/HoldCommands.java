package io.counters.cli;

import io.counters.Hold;
import io.counters.HoldState;
import io.counters.Stock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands on one hold of a stock. Each prints what is then in force, and fails if it asked for something else. */
final class HoldCommands {
    private HoldCommands() {}

    record Report(
            String name,
            String id,
            String state,
            long amount,
            @Nullable String lapsesAt) {}

    abstract static class OnHold extends Named {
        @Parameters(index = "1", paramLabel = "ID", description = "The hold's id. Exact.")
        String id = "";

        Stock stock(Invocation call) {
            return StockCommands.existing(call, name);
        }

        void report(Invocation call, Hold hold, HoldState... wanted) {
            String state = Words.of(hold.state());
            call.print(
                    state
                            + (hold.amount() == 0 ? "" : ": " + hold.amount())
                            + hold.lapsesAt()
                                    .map(time -> ", until " + Words.dated(time))
                                    .orElse(""),
                    new Report(
                            name,
                            id,
                            state,
                            hold.amount(),
                            hold.lapsesAt().map(Instant::toString).orElse(null)));
            if (!List.of(wanted).contains(hold.state())) {
                throw failure(hold.state());
            }
        }

        private Failure failure(HoldState state) {
            String hold = "hold '" + id + "' of " + Kind.STOCK.describe(name);
            return switch (state) {
                case REFUSED -> StockCommands.tooLittle(name);
                case NOT_FOUND ->
                    new Failure(Exit.NOT_FOUND, "There is no " + hold + ": it was refused, never made or is forgotten");
                case HELD, CONFIRMED, RELEASED, LAPSED ->
                    new Failure(Exit.REFUSED, "The " + hold + " is " + Words.of(state) + "; nothing changed");
            };
        }
    }

    @Command(name = "look-up", description = "Show a hold's state and amount, and when it lapses.")
    static final class LookUp extends OnHold {
        @Override
        public void run(Invocation call) {
            Hold hold = stock(call).lookUp(id);
            report(call, hold, HoldState.HELD, HoldState.CONFIRMED, HoldState.RELEASED, HoldState.LAPSED);
            if (hold.state() == HoldState.HELD) {
                hold.lapsesAt().ifPresent(time -> StockCommands.warnIfOverdue(call, time));
            }
        }
    }

    @Command(name = "hold", description = "Set an amount aside for a time, once for each id.")
    static final class Take extends OnHold {
        @Parameters(index = "2", paramLabel = "AMOUNT", description = "At least 1.")
        long amount;

        @Parameters(index = "3", paramLabel = "TIME", description = "Until it lapses, such as 15m. Up to 30d.")
        Duration time = Duration.ZERO;

        @Override
        public void run(Invocation call) {
            report(call, stock(call).hold(id, amount, time), HoldState.HELD, HoldState.CONFIRMED);
        }
    }

    @Command(name = "confirm", description = "Sell what a hold has set aside.")
    static final class Confirm extends OnHold {
        @Override
        public void run(Invocation call) {
            report(call, stock(call).confirm(id), HoldState.CONFIRMED);
        }
    }

    @Command(name = "release", description = "Give back what a hold has set aside.")
    static final class Release extends OnHold {
        @Override
        public void run(Invocation call) {
            Hold hold = stock(call).release(id);
            report(call, hold, HoldState.RELEASED, HoldState.LAPSED);
            if (hold.amount() == 0) {
                call.note("Warning: no hold had the id '" + id + "', so nothing came back. The release is recorded,"
                        + " and a later hold with this id takes nothing");
            }
        }
    }

    @Command(name = "extend", description = "Make a hold last until at least TIME from now.")
    static final class Extend extends OnHold {
        @Parameters(index = "2", paramLabel = "TIME", description = "Such as 15m. Up to 30d.")
        Duration time = Duration.ZERO;

        @Override
        public void run(Invocation call) {
            try {
                report(call, stock(call).extend(id, time), HoldState.HELD);
            } catch (IllegalStateException noExtensionLeft) {
                throw new Failure(Exit.REFUSED, String.valueOf(noExtensionLeft.getMessage()));
            }
        }
    }
}
