package io.counters.cli;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.LatchOptions;
import io.counters.spi.StoreUri;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "demo",
        description = {
            "Count lines with four processes, kill two, and check the total.",
            "Each file is a latch's task and an idempotency key, and fails if it cannot be read. One worker is killed"
                    + " half-way and another as it begins the report, yet each file counts once and the report is"
                    + " written once. It runs on a temporary SQLite file unless --store is given; COUNTERS_URI is not"
                    + " used."
        })
final class DemoCommand implements Action {
    // For what an interrupted run leaves in the store.
    private static final Duration EXPIRY = Duration.ofDays(1);

    private static final Duration LEASE = Duration.ofSeconds(3);

    @Parameters(
            paramLabel = "DIR",
            arity = "0..1",
            description = "The files to count. Default: the checkout, or without one the working directory.")
    Path folder = Path.of(System.getProperty("counters.checkout", "."));

    record Result(
            long files,
            long failed,
            long finishedTwice,
            int reportsBegun,
            int reportsWritten,
            long distributedTotal,
            long directCount) {}

    @Override
    public void run(Invocation call) throws IOException, InterruptedException, ExecutionException {
        if (!Files.isDirectory(folder)) {
            throw new Failure(Exit.USAGE, folder + " is not a folder");
        }
        Path root = folder.toRealPath();
        call.note("Reading the files under " + root);
        Map<Path, OptionalLong> direct = DemoFiles.countDirectly(root, call::note);
        if (direct.isEmpty()) {
            throw new Failure(Exit.USAGE, "There are no files under " + root);
        }
        Path reportFile = prepareFiles(call.options);

        DemoCrew.Tally tally = runJob(call, List.copyOf(direct.keySet()), reportFile);

        DemoReport report = DemoReport.read(reportFile);
        var expected =
                direct.values().stream().flatMapToLong(OptionalLong::stream).summaryStatistics();
        Result result = new Result(
                report.succeeded(),
                report.failed(),
                tally.finishedTwice(),
                tally.reportsBegun(),
                tally.reportsWritten(),
                report.lines(),
                expected.getSum());
        call.print("files:              " + result.files(), result);
        call.printHeading("failed:             " + result.failed());
        call.printHeading("finished twice:     " + result.finishedTwice());
        call.printHeading(
                "reports:            " + result.reportsBegun() + " begun, " + result.reportsWritten() + " written");
        call.printHeading("distributed total:  " + result.distributedTotal() + " lines");
        call.printHeading("direct count:       " + result.directCount() + " lines");
        if (result.distributedTotal() != result.directCount() || result.files() != expected.getCount()) {
            throw new Failure(Exit.FAILED, "The totals differ. Did a file change during the run?");
        }
        call.printHeading("The totals agree.");
    }

    /** Returns the place for the report. The folder and what it holds go when the JVM ends. */
    private static Path prepareFiles(CommonOptions options) throws IOException {
        if (options.store != null && StoreUri.parse(options.store).scheme().equals("memory")) {
            throw new Failure(Exit.USAGE, "Processes cannot share a memory: store; leave --store out to use SQLite");
        }
        Path folder = Files.createTempDirectory("counters-demo-");
        for (String name : List.of("", "demo.db", "demo.db-wal", "demo.db-shm", "report.json")) {
            folder.resolve(name).toFile().deleteOnExit();
        }
        if (options.store == null) {
            options.store = "sqlite:" + folder.resolve("demo.db");
        }
        return folder.resolve("report.json");
    }

    private static DemoCrew.Tally runJob(Invocation call, List<Path> files, Path report)
            throws IOException, InterruptedException, ExecutionException {
        Counters counters = call.counters();
        String name = "demo-" + UUID.randomUUID();
        counters.atomicLong(name, AtomicLongOptions.defaults().withExpireAfterCreate(EXPIRY))
                .start();
        counters.createCountDownLatch(
                name,
                files.size(),
                LatchOptions.defaults().withExpireAfterWrite(EXPIRY).withStepLease(LEASE));

        call.note("Counting the lines of " + files.size() + " files with " + DemoCrew.WORKERS + " worker processes");
        DemoCrew.Tally tally;
        try (Progress progress = Progress.follow(call, name, files.size());
                DemoCrew crew = new DemoCrew(progress::note)) {
            crew.start(call.options, name, report);
            tally = crew.count(files);
            if (!Files.exists(report)) {
                throw new Failure(Exit.FAILED, "Every file was acknowledged, but the job " + name + " has no report");
            }
            progress.complete();
        }
        counters.admin().deleteLatch(name);
        counters.admin().deleteAtomicLong(name);
        return tally;
    }
}
