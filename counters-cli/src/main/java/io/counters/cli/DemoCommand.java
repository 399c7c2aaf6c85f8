package io.counters.cli;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.DistributedAtomicLong;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchOptions;
import io.counters.spi.StoreUri;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "demo",
        description = {
            "Count lines with four processes, kill one, and check the total.",
            "Each file is a latch's task and an idempotency key. The killed worker's files are all handed out again,"
                    + " yet each counts once. It runs on a temporary SQLite file unless --store is given; COUNTERS_URI"
                    + " is not used."
        })
final class DemoCommand implements Action {
    // For what an interrupted run leaves in the store.
    private static final Duration EXPIRY = Duration.ofDays(1);

    private static final Duration LAST_WAIT = Duration.ofSeconds(30);

    @Parameters(
            paramLabel = "DIR",
            arity = "0..1",
            description = "The files to count. Default: the checkout, or without one the working directory.")
    Path folder = Path.of(System.getProperty("counters.checkout", "."));

    record Result(int files, long finishedTwice, long distributedTotal, long directCount) {}

    @Override
    public void run(Invocation call) throws IOException, InterruptedException, ExecutionException {
        if (!Files.isDirectory(folder)) {
            throw new Failure(Exit.USAGE, folder + " is not a folder");
        }
        Path root = folder.toRealPath();
        call.note("Reading the files under " + root);
        Map<Path, Long> direct = DemoFiles.countDirectly(root, call::note);
        if (direct.isEmpty()) {
            throw new Failure(Exit.USAGE, "There are no files under " + root);
        }
        chooseStore(call.options);

        Result result = count(call, direct);

        call.print("files:              " + result.files(), result);
        call.printHeading("finished twice:     " + result.finishedTwice());
        call.printHeading("distributed total:  " + result.distributedTotal() + " lines");
        call.printHeading("direct count:       " + result.directCount() + " lines");
        if (result.distributedTotal() != result.directCount()) {
            throw new Failure(Exit.FAILED, "The totals differ. Did a file change during the run?");
        }
        call.printHeading("The totals agree.");
    }

    private static void chooseStore(CommonOptions options) throws IOException {
        if (options.store == null) {
            Path folder = Files.createTempDirectory("counters-demo-");
            for (String name : List.of("", "demo.db", "demo.db-wal", "demo.db-shm")) {
                folder.resolve(name).toFile().deleteOnExit();
            }
            options.store = "sqlite:" + folder.resolve("demo.db");
        } else if (StoreUri.parse(options.store).scheme().equals("memory")) {
            throw new Failure(Exit.USAGE, "Processes cannot share a memory: store; leave --store out to use SQLite");
        }
    }

    private static Result count(Invocation call, Map<Path, Long> direct)
            throws InterruptedException, ExecutionException {
        Counters counters = call.counters();
        String name = "demo-" + UUID.randomUUID();
        DistributedAtomicLong total = counters.atomicLong(
                        name, AtomicLongOptions.defaults().withExpireAfterCreate(EXPIRY))
                .start();
        DistributedCountDownLatch job = counters.createCountDownLatch(
                name, direct.size(), LatchOptions.defaults().withExpireAfterWrite(EXPIRY));

        call.note("Counting the lines of " + direct.size() + " files with " + DemoCrew.WORKERS + " worker processes");
        long repeats;
        try (Progress progress = Progress.follow(call, job, direct.size())) {
            repeats = new DemoCrew(call.options, name, progress::note).count(List.copyOf(direct.keySet()));
            if (!job.await(LAST_WAIT)) {
                throw new Failure(Exit.FAILED, "Every file was reported, but the latch " + name + " did not open");
            }
            progress.complete();
        }
        long expected = direct.values().stream().mapToLong(Long::longValue).sum();
        Result result = new Result(direct.size(), repeats, total.get(), expected);
        counters.admin().deleteLatch(name);
        counters.admin().deleteAtomicLong(name);
        return result;
    }
}
