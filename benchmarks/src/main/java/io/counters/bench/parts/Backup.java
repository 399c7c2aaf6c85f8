package io.counters.bench.parts;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.counters.CopyOptions;
import io.counters.CopyReport;
import io.counters.Counters;
import io.counters.bench.clients.Library;
import io.counters.bench.load.Parallel;
import io.counters.bench.load.Stopwatch;
import io.counters.bench.load.Totals;
import io.counters.bench.report.Figure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Backs a store up to a SQLite file, in a small heap: when it holds a tenth of a million counters, and all of them. */
final class Backup {
    private static final int NAMES_A_READ = 10_000;
    private static final double MEGABYTE = 1 << 20;

    private Backup() {}

    static void run(Trial trial) throws Exception {
        int tenth = trial.pace().scaled(100_000);
        int all = 10 * tenth;
        try (Counters source = Library.builder().uri(trial.uri()).noCleanUp().build()) {
            load(trial, source, 0, tenth);
            // A cold JVM would slow the small backup, and so flatter the ratio.
            backUp(trial, source, tenth);
            double small = backUp(trial, source, tenth);
            for (int loaded = tenth; loaded < all; loaded += tenth) {
                load(trial, source, loaded, tenth);
            }
            double large = backUp(trial, source, all);
            trial.report(
                    "1,000,000 counters",
                    List.of(
                            Figure.of("seconds for a tenth", small),
                            Figure.of("seconds for all", large),
                            Figure.of("time a counter, all ÷ tenth", (large / all) / (small / tenth))
                                    .atMost(1.25),
                            Figure.of("heap limit MB", Runtime.getRuntime().maxMemory() / MEGABYTE)
                                    .atMost(256)));
        }
    }

    /** Each counter's value is its number. */
    private static void load(Trial trial, Counters source, int first, int count)
            throws InterruptedException, ExecutionException {
        var watch = new Stopwatch();
        Parallel.forEach(
                count,
                Parallel.LOADERS,
                n -> source.atomicLong(name(first + n), first + n).start());
        trial.progress("%,d counters loaded, the last %,d in %.0f s".formatted(first + count, count, watch.seconds()));
    }

    /** Returns the seconds that the copy and its comparison took. */
    private static double backUp(Trial trial, Counters source, int count) throws IOException {
        Path folder = Files.createTempDirectory("counters-backup-");
        try (Counters backup = Library.builder()
                .uri("sqlite:" + folder.resolve("backup.db"))
                .noCleanUp()
                .build()) {
            var watch = new Stopwatch();
            var tenthsShown = new AtomicLong();
            CopyReport report = source.admin()
                    .copyTo(backup, CopyOptions.defaults().withProgress(done -> {
                        long tenths = done * 10 / count;
                        if (tenthsShown.getAndSet(tenths) < tenths) {
                            trial.progress("%,d of %,d copied in %.1f s".formatted(done, count, watch.seconds()));
                        }
                    }));
            double seconds = watch.seconds();
            trial.progress("%,d copied and compared in %.1f s".formatted(count, seconds));
            Totals.check("the number copied", count, report.copied());
            Totals.check("the number of mismatches", 0, report.mismatchCount());
            checkValues(backup, count);
            return seconds;
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private static void checkValues(Counters backup, int count) {
        for (int first = 0; first < count; first += NAMES_A_READ) {
            int end = Math.min(count, first + NAMES_A_READ);
            Map<String, Long> values = backup.values(
                    IntStream.range(first, end).mapToObj(Backup::name).toList());
            for (int n = first; n < end; n++) {
                Totals.check("the backup's " + name(n), n, values.getOrDefault(name(n), -1L));
            }
        }
    }

    private static String name(int number) {
        return "many-" + number;
    }
}
