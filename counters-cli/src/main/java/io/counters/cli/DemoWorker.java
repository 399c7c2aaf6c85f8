package io.counters.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.AtomicLongOptions;
import io.counters.DistributedAtomicLong;
import io.counters.DistributedCountDownLatch;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.file.Path;
import java.util.UUID;
import picocli.CommandLine.Command;

/** One of the demo's processes. It takes a file's URI a line, and reports both steps of each. */
@Command(name = DemoWorker.COMMAND, hidden = true)
final class DemoWorker extends Named {
    static final String COMMAND = "demo-worker";
    static final String ADDED = "added";
    static final String FIRST = "first";
    static final String REPEAT = "repeat";

    @Override
    public void run(Invocation call) throws IOException {
        DistributedAtomicLong total =
                call.counters().atomicLong(name, AtomicLongOptions.defaults().mustExist());
        DistributedCountDownLatch job = call.counters().getCountDownLatch(name);
        BufferedReader files = new BufferedReader(new InputStreamReader(call.terminal.in(), UTF_8));
        for (String file = files.readLine(); file != null; file = files.readLine()) {
            // A key holds 256 bytes, and this URI is ASCII.
            String task = file.length() <= 256
                    ? file
                    : UUID.nameUUIDFromBytes(file.getBytes(UTF_8)).toString();
            total.add(DemoFiles.lines(Path.of(URI.create(file))), task);
            call.terminal.print(ADDED);
            call.terminal.print(job.countDown(task) ? FIRST : REPEAT);
        }
    }
}
