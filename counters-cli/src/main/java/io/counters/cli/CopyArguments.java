package io.counters.cli;

import io.counters.CopyMismatch.Reason;
import io.counters.CopyOptions;
import io.counters.CopyReport;
import io.counters.Counters;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that backup, restore and copy share, and the copy that they describe. */
final class CopyArguments {
    @Option(names = "--prefix", paramLabel = "TEXT", order = 10, description = "Only names that start with this.")
    String prefix = "";

    @Option(
            names = "--to-namespace",
            paramLabel = "NAME",
            order = 11,
            description = "The namespace to write. Default: the one that is read, which --namespace gives.")
    @Nullable
    String toNamespace;

    @Option(names = "--replace", order = 12, description = "Overwrite what is there already. Asks first.")
    boolean replace;

    String targetNamespace(Invocation call) {
        return Objects.requireNonNullElse(toNamespace, call.namespace());
    }

    void confirmAnyReplacing(Invocation call, Counters target) throws IOException {
        if (replace) {
            call.confirm("Overwrite the " + target + withPrefix() + ", wherever they differ from the source's");
        }
    }

    /** Copies and compares. An empty source is more likely a mistyped one, so it is an error. */
    CopyResult copy(Invocation call, Counters source, Counters target) {
        try (CopyProgress progress = new CopyProgress(call)) {
            CopyOptions options = CopyOptions.defaults()
                    .withPrefix(prefix)
                    .withReplace(replace)
                    .withProgress(progress::show);
            CopyReport report = source.admin().copyTo(target, options);
            if (progress.count() == 0
                    && report.mismatches().stream().allMatch(found -> found.reason() == Reason.ONLY_IN_TARGET)) {
                throw new Failure(
                        Exit.NOT_FOUND,
                        "The namespace '" + call.namespace() + "' has no counters" + withPrefix()
                                + ", so nothing was written. 'counters namespaces' and 'counters list' show what a"
                                + " store has");
            }
            return new CopyResult(progress.count(), report);
        }
    }

    private String withPrefix() {
        return prefix.isEmpty() ? "" : " whose names start with '" + prefix + "'";
    }
}
