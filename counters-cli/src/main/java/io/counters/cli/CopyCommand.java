package io.counters.cli;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "copy",
        description = {
            "Copy a namespace to another store, and compare the two.",
            "Stop the writers first. If it is interrupted, run it again."
        },
        footer = {
            "",
            "The target takes none of the source's options. Give its password in",
            "TO_COUNTERS_PASSWORD or TO_COUNTERS_PASSWORD_FILE, and other options likewise."
        })
final class CopyCommand implements Action {
    // Not COUNTERS_TO_, which every client in the same environment would take for an option of its own store.
    private static final String VARIABLES = "TO_COUNTERS_";
    private static final String URI_VARIABLE = VARIABLES + "URI";

    @Option(
            names = "--to",
            paramLabel = "URI",
            order = 1,
            description = "The target. Default: " + URI_VARIABLE + ", else with --to-namespace the same store.")
    @Nullable
    String to;

    @Mixin
    final CopyArguments arguments = new CopyArguments();

    @Override
    public void run(Invocation call) throws IOException {
        Counters source = call.counters();
        StoreFile.of(call.storeUri()).ifPresent(StoreFile::requireExists);
        try (Counters target = openTarget(call)) {
            call.note("To the " + target);
            arguments.confirmAnyReplacing(call, target);
            arguments.copy(call, source, target).conclude(call);
        }
    }

    private Counters openTarget(Invocation call) {
        Optional<String> uri = Optional.ofNullable(to).or(() -> call.variable(URI_VARIABLE));
        if (uri.isEmpty() && arguments.toNamespace == null) {
            throw new Failure(Exit.USAGE, "Name the target with --to URI, --to-namespace NAME or both");
        }
        try {
            return uri.map(given -> otherStore(call, given))
                    .orElseGet(call::storeClient)
                    .namespace(arguments.targetNamespace(call))
                    .build();
        } catch (IllegalArgumentException e) {
            String why = String.valueOf(e.getMessage()).replace(" COUNTERS_", " " + VARIABLES);
            throw new Failure(Exit.USAGE, "The target: " + why);
        }
    }

    private static DistributedCounters.Builder otherStore(Invocation call, String uri) {
        DistributedCounters.Builder builder = call.otherClient().uri(uri);
        call.environment.forEach((variable, value) -> {
            if (variable.startsWith(VARIABLES) && !variable.equals(URI_VARIABLE) && !value.isBlank()) {
                builder.option(variable.substring(VARIABLES.length()).replace('_', '-'), value);
            }
        });
        return builder;
    }
}
