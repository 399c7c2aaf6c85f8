package io.counters.cli;

import io.counters.CopyMismatch;
import io.counters.CopyMismatch.Reason;
import io.counters.CopyReport;
import java.util.List;
import java.util.stream.Collectors;

/**
 * How a backup, restore or copy ended.
 *
 * @param total the source's counters, whether or not this run had to write them
 */
record CopyResult(long total, CopyReport report) {
    private static final String ROW = "%-14s  %-8s  %s";

    record Mismatch(String reason, String kind, String name, String detail) {}

    record Summary(long total, long copied, long mismatchCount, List<Mismatch> mismatches) {}

    boolean matches() {
        return report.mismatchCount() == 0;
    }

    void print(Invocation call) {
        List<Mismatch> listed = report.mismatches().stream()
                .map(found -> new Mismatch(
                        Words.of(found.reason()), Kind.of(found.kind()).toString(), found.name(), found.detail()))
                .toList();
        if (!listed.isEmpty()) {
            call.printHeading(String.format(ROW, "MISMATCH", "KIND", "NAME"));
        }
        listed.forEach(
                row -> call.printHeading(String.format(ROW, row.reason, row.kind, row.name + ": " + row.detail)));
        if (report.mismatchCount() > listed.size()) {
            call.printHeading("and " + (report.mismatchCount() - listed.size()) + " more");
        }
        call.print(
                "in the source: " + total + ", copied: " + report.copied() + ", mismatches: " + report.mismatchCount(),
                new Summary(total, report.copied(), report.mismatchCount(), listed));
    }

    /** Ends a restore or a copy: prints the result, and fails with the way out of each kind of mismatch. */
    void conclude(Invocation call) {
        print(call);
        if (!matches()) {
            throw new Failure(
                    Exit.MISMATCHED,
                    report.mismatches().stream()
                            .map(CopyMismatch::reason)
                            .sorted()
                            .map(CopyResult::wayOut)
                            .distinct()
                            .collect(Collectors.joining(". ", "The two sides differ. ", "")));
        }
    }

    private static String wayOut(Reason reason) {
        return switch (reason) {
            case DIFFERS, ONLY_IN_SOURCE -> "Something wrote meanwhile: stop it, and run this again with --replace";
            case NOT_REPLACED -> "What the target already had was left as it is; --replace overwrites it";
            case ONLY_IN_TARGET -> "What only the target has stays there until you delete it";
            case DAMAGED -> "Repair or remove damaged records with the store's own tools, and run this again";
        };
    }
}
