package io.counters.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.AtomicLongOptions;
import io.counters.DistributedAtomicLong;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchProgress;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** One of the demo's processes. It takes a file's URI a line, and says how far it has got with each. */
@Command(name = DemoWorker.COMMAND, hidden = true)
final class DemoWorker extends Named {
    static final String COMMAND = "demo-worker";
    static final String READ = "read";
    static final String FIRST = "first";
    static final String REPEAT = "repeat";
    /** The worker then waits for a line, so that it can be killed with the report unfinished. */
    static final String REPORTING = "reporting";

    static final String DONE = "done";
    static final String DONE_WITH_REPORT = "done with the report";

    @Parameters(index = "1")
    Path report = Path.of("");

    @Override
    public void run(Invocation call) throws IOException, InterruptedException {
        DistributedAtomicLong total =
                call.counters().atomicLong(name, AtomicLongOptions.defaults().mustExist());
        DistributedCountDownLatch job = call.counters().getCountDownLatch(name);
        BufferedReader input = new BufferedReader(new InputStreamReader(call.terminal.in(), UTF_8));
        Runnable writeReport = () -> {
            LatchProgress progress = job.progress();
            var result = new DemoReport(progress.succeeded(), progress.failed(), total.get());
            try {
                call.terminal.print(REPORTING);
                if (input.readLine() == null) {
                    throw new Failure(Exit.FAILED, "The demo has ended");
                }
                result.write(report);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        for (String file = input.readLine(); file != null; file = input.readLine()) {
            call.terminal.print(count(call, file, total, job) ? FIRST : REPEAT);
            call.terminal.print(job.runOnceIfOpen(writeReport) ? DONE_WITH_REPORT : DONE);
        }
    }

    /** Returns whether this was the task's first report. */
    private static boolean count(
            Invocation call, String file, DistributedAtomicLong total, DistributedCountDownLatch job) {
        // A key holds 256 bytes, and this URI is ASCII.
        String task = file.length() <= 256
                ? file
                : UUID.nameUUIDFromBytes(file.getBytes(UTF_8)).toString();
        try {
            total.add(DemoFiles.lines(Path.of(URI.create(file))), task);
        } catch (IOException e) {
            call.terminal.print(READ);
            return job.fail(task, FileErrors.reason(e));
        }
        call.terminal.print(READ);
        return job.countDown(task);
    }
}
