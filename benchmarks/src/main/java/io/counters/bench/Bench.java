package io.counters.bench;

import io.counters.bench.clients.Backend;
import io.counters.bench.load.Pace;
import io.counters.bench.load.Shape;
import io.counters.bench.load.Stopwatch;
import io.counters.bench.parts.Part;
import io.counters.bench.parts.Trial;
import io.counters.bench.report.Chart;
import io.counters.bench.report.Page;
import io.counters.bench.report.Printout;
import io.counters.bench.report.Results;
import io.counters.bench.report.Row;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code bin/bench}. */
@Command(
        name = "bin/bench",
        sortOptions = false,
        description = "Runs the benchmarks. With no option it runs all but release, and rewrites docs/performance.md;"
                + " with any, it only prints, unless --write is given.")
public final class Bench implements Callable<Integer> {
    private static final String CHOICES = "Any of: ${COMPLETION-CANDIDATES}.";
    private static final String LIST = "\\s*,\\s*";

    @Option(names = "--parts", split = LIST, splitSynopsisLabel = ",", paramLabel = "PART", description = CHOICES)
    private Set<Part> parts = EnumSet.complementOf(EnumSet.of(Part.RELEASE));

    @Option(names = "--stores", split = LIST, splitSynopsisLabel = ",", paramLabel = "STORE", description = CHOICES)
    private Set<Backend> stores = EnumSet.allOf(Backend.class);

    @Option(
            names = "--shapes",
            split = LIST,
            splitSynopsisLabel = ",",
            paramLabel = "SHAPE",
            description = CHOICES + " For table, many, peers, buckets, network and release.")
    private Set<Shape> shapes = EnumSet.allOf(Shape.class);

    @Option(names = "--rounds", paramLabel = "N", description = "Take the median of N rounds (${DEFAULT-VALUE}).")
    private int rounds = 3;

    @Option(names = "--round", paramLabel = "SECONDS", description = "The length of a round (${DEFAULT-VALUE}).")
    private double round = 3;

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "The limit of a warm-up (${DEFAULT-VALUE}).")
    private double warmUp = 60;

    @Option(
            names = "--scale",
            paramLabel = "FRACTION",
            description = "Use this fraction of the counters, tasks, holds, latches and short-lived clients.")
    private double scale = 1;

    @Option(
            names = {"-J", "--jvm"},
            paramLabel = "OPTION",
            description = "An option for the client JVMs, as in -J-XX:StartFlightRecording=filename=/tmp/bench.jfr")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--write", description = "Replace this run's rows in the results, the page and the chart.")
    private boolean write;

    @Option(names = "--redraw", description = "Run nothing; make the page and the chart from the results.")
    private boolean redraw;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    @SuppressWarnings("UnusedVariable")
    private boolean help;

    @Spec
    private @Nullable CommandSpec spec;

    private final Path root;

    Bench(Path root) {
        this.root = root;
    }

    public static void main(String[] arguments) {
        System.exit(new Bench(Path.of(System.getProperty("bench.root", ".")))
                .commandLine()
                .execute(arguments));
    }

    CommandLine commandLine() {
        return new CommandLine(this).setCaseInsensitiveEnumValuesAllowed(true).setExecutionStrategy(parsed -> {
            write |= parsed.originalArgs().isEmpty();
            return new CommandLine.RunLast().execute(parsed);
        });
    }

    /** Returns 1 if a part failed. A missed target is a result, not a failure. */
    @Override
    public Integer call() throws Exception {
        List<Row> rows = redraw ? List.of() : measure();
        System.out.print(Printout.of(rows));
        if (write || redraw) {
            publish(rows.stream()
                    .filter(row -> !row.part().equals(Part.RELEASE.toString()))
                    .toList());
        }
        return rows.stream().anyMatch(Row::failed) ? 1 : 0;
    }

    private List<Row> measure() throws Exception {
        Pace pace = checkedPace();
        String conditions = conditions();
        String release = parts.contains(Part.RELEASE) ? buildRelease() : "";
        var watch = new Stopwatch();
        Path rowsFile = Files.createTempFile("counters-bench-", ".jsonl");
        rowsFile.toFile().deleteOnExit();
        List<Session> plan = Session.plan(parts, stores);
        for (int i = 0; i < plan.size(); i++) {
            Session session = plan.get(i);
            System.err.printf(
                    "[%d/%d, %.0f s] %s: %s%n", i + 1, plan.size(), watch.seconds(), session.store(), session.parts());
            session.run(
                    (part, uri) -> new Trial(
                            part, session.store(), uri, shapes, pace, conditions, rowsFile.toString(), release),
                    jvmOptions);
        }
        System.err.printf("Finished in %.0f s%n", watch.seconds());
        return Results.read(rowsFile);
    }

    /** Returns the folder that holds the last release. */
    private String buildRelease() throws IOException, InterruptedException {
        Process build = new ProcessBuilder(root.resolve("bin/baseline").toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String folder = new String(build.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        if (build.waitFor() != 0) {
            throw new IOException("bin/baseline could not build the last release; its output above says why");
        }
        return folder;
    }

    private Pace checkedPace() {
        try {
            if (Session.plan(parts, stores).isEmpty()) {
                throw new IllegalArgumentException(
                        "None of " + parts + " runs on any of " + stores + "; leave --stores out");
            }
            if (write && scale < 1) {
                throw new IllegalArgumentException("The page names the full sizes, so --write cannot go with --scale");
            }
            return new Pace(rounds, round, warmUp, scale);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(Objects.requireNonNull(spec).commandLine(), String.valueOf(e.getMessage()), e);
        }
    }

    private String conditions() throws IOException {
        return "%s, %s, `--rounds %d --round %s --warm-up %s%s`"
                .formatted(
                        LocalDate.now(ZoneOffset.UTC),
                        Machine.describe(),
                        rounds,
                        round,
                        warmUp,
                        jvmOptions.stream().map(option -> " -J" + option).collect(Collectors.joining()));
    }

    private void publish(List<Row> fresh) throws IOException {
        Path data = root.resolve("benchmarks/results.jsonl");
        Path page = root.resolve("docs/performance.md");
        List<Row> rows = Results.merge(Results.read(data), fresh);
        Results.write(data, rows);
        Files.writeString(page, Page.fill(Files.readString(page), rows));
        Chart.write(page.resolveSibling(Page.CHART_FILE), rows);
        System.out.println("Wrote " + page);
    }
}
