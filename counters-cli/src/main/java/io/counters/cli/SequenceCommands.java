package io.counters.cli;

import io.counters.CounterDescription;
import io.counters.CounterKind;
import io.counters.CountersAdmin;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The group of commands for id sequences. */
@Command(
        name = "sequence",
        description = "Advance an id sequence.",
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "%nCommands:%n",
        subcommands = SequenceCommands.Advance.class)
final class SequenceCommands {
    @Command(
            name = "advance",
            description = {
                "Make new blocks of ids start at NEXT or above.",
                "It creates the sequence if need be, and never lowers it. Running clients first use up the blocks that"
                        + " they hold."
            })
    static final class Advance extends Named {
        @Parameters(index = "1", paramLabel = "NEXT", description = "The lowest id that may still be reserved.")
        long next;

        @Override
        public void run(Invocation call) {
            CountersAdmin admin = call.counters().admin();
            Optional<Long> before =
                    admin.describe(CounterKind.ID_SEQUENCE, name).map(CounterDescription::value);
            admin.advanceIdSequence(name, next);
            if (before.isEmpty()) {
                call.note("There was no id sequence '" + name + "' before");
            } else if (before.get() >= next) {
                call.note("It was already past " + next + ", and is never lowered");
            }
            long highest = Math.max(before.orElse(0L), next - 1);
            call.print(
                    "new blocks start above " + highest,
                    new ValueCommands.Value(Kind.SEQUENCE.toString(), name, highest));
        }
    }
}
