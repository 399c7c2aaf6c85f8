package io.counters.cli;

import io.counters.Stock;
import io.counters.StockOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The group of stock commands, and those of them that are about a stock as a whole. */
@Command(
        name = "stock",
        description = "Create, restock and inspect a stock, and act on its holds.",
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "%nCommands:%n",
        footer = {
            "",
            "When a sale is refused:",
            "  counters stock describe NAME       is it sold out, or only held for now",
            "  counters stock look-up NAME ID     what became of one buyer's hold"
        },
        subcommands = {
            StockCommands.Describe.class,
            HoldCommands.LookUp.class,
            StockCommands.Create.class,
            StockCommands.Add.class,
            HoldCommands.Take.class,
            HoldCommands.Confirm.class,
            HoldCommands.Release.class,
            HoldCommands.Extend.class
        })
final class StockCommands {
    /** A stock that a mistyped name created would be empty, and keep the application from giving it its amount. */
    static Stock existing(Invocation call, String name) {
        return call.counters().stock(name, StockOptions.defaults().mustExist());
    }

    /** A read stores lapses only at the site that created the stock, and reports none that is not stored. */
    static void warnIfOverdue(Invocation call, Instant lapse) {
        if (lapse.isBefore(Instant.now())) {
            call.note("Warning: a hold's time is over, but it counts as held until the next write. To see it lapsed,"
                    + " give the --site that created the stock");
        }
    }

    @Command(name = "describe", description = "Show what is available, held and confirmed, and the next lapse.")
    static final class Describe extends Named {
        @Override
        public void run(Invocation call) {
            CounterReport.ofStock(call, name).print(call);
        }
    }

    @Command(name = "create", description = "Create a stock, and describe it.")
    static final class Create extends Named {
        @Parameters(index = "1", paramLabel = "AMOUNT", description = "What is available at first.")
        long amount;

        @Option(
                names = "--key-retention",
                paramLabel = "TIME",
                description = "How long ids and keys are remembered. Fixed from now on. Default: 24h.")
        Duration retention = StockOptions.defaults().keyRetention();

        @Override
        public void run(Invocation call) {
            StockOptions options =
                    StockOptions.defaults().withInitialAmount(amount).withKeyRetention(retention);
            if (Kind.find(call.counters(), name, List.of(Kind.STOCK)).isPresent()) {
                throw new Failure(
                        Exit.REFUSED,
                        "There is a stock '" + name + "' already; nothing changed. 'counters stock add' restocks it");
            }
            call.counters().stock(name, options).start();
            // Not the amount given, since another process may have come first.
            CounterReport.ofStock(call, name).print(call);
        }
    }

    @Command(name = "add", description = "Restock or refund, or write off with a negative amount.")
    static final class Add extends Named {
        @Parameters(index = "1", paramLabel = "AMOUNT", description = "A whole number, of either sign.")
        long amount;

        @Option(names = "--key", paramLabel = "KEY", description = "Add once for this key, however often it is run.")
        @Nullable
        String key;

        @Override
        public void run(Invocation call) {
            if (!existing(call, name)
                    .add(amount, key == null ? UUID.randomUUID().toString() : key)) {
                throw tooLittle(name);
            }
            AdminCommands.done(call, Kind.STOCK, name, "added");
        }
    }

    static Failure tooLittle(String name) {
        return new Failure(
                Exit.REFUSED,
                "Too little of " + Kind.STOCK.describe(name)
                        + " is available; nothing changed. 'counters stock describe' shows how much");
    }
}
