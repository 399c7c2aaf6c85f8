package io.counters.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LatchCommandsTest extends OnSqlite {
    @Test
    void aLatchOpensOnceEachTaskIsCounted() {
        counters("latch", "create", "job", "3").prints("ready");
        counters("latch", "create", "job", "3").fails(4, "job");
        counters("latch", "create", "job", "3", "--or-join").prints("ready");
        counters("latch", "down", "job", "a", "b", "a").prints("counted: a", "counted: b", "counted before: a");
        counters("latch", "up", "job").fails(4, "only counts down");
        counters("latch", "await", "job", "--timeout", "10 MS").fails(5, "did not open");
        assertThat(counters("latch", "finished", "job").lines()).containsExactlyInAnyOrder("a", "b");

        counters("latch", "down", "job", "--json").prints("{\"name\":\"job\",\"task\":null,\"counted\":true}");
        counters("latch", "await", "job", "--timeout", "0").prints("open");
        counters("latch", "abort", "job", "-y").fails(4, "open already");
    }

    @Test
    void aStuckLatchIsFoundItsTasksAreListedAndItIsAborted() {
        application.createCountDownLatch("done", 1).countDown();
        counters("latch", "create", "crawl", "0", "--up-down", "--expire-after", "2h")
                .prints("ready");
        counters("latch", "up", "crawl", "a", "b").prints("counted: a", "counted: b");
        counters("latch", "down", "crawl", "a").prints("counted: a");

        assertThat(counters("latch", "list").lines().get(1)).matches("waiting +up-down +1 +\\w+ +crawl");
        counters("latch", "pending", "crawl").prints("b");
        counters("latch", "abort", "crawl", "b is lost", "-y").prints("aborted");

        counters("latch", "await", "crawl").fails(6, "b is lost");
        counters("latch", "pending", "crawl", "--json").prints("{\"task\":\"b\"}");
        assertThat(counters("latch", "describe", "crawl").out()).contains("aborted", "b is lost");
    }

    @Test
    void aTaskThatWasNeverCountedUpIsRefusedWithTheWayOut() {
        counters("latch", "create", "job", "3", "--up-down").prints("ready");

        counters("latch", "down", "job", "a").fails(4, "'a'", "'job'", "never counted up", "'latch up'");

        counters("get", "job").prints("3");
        counters("latch", "finished", "job").prints();
    }

    @Test
    void describeGivesEachSitesShareAsJson() {
        counters("latch", "create", "job", "5", "--sites", "eu, us", "--site", "eu")
                .prints("ready");
        counters("latch", "down", "job", "a", "--site", "us").prints("counted: a");

        JsonObject report =
                counters("--json", "--site", "eu", "latch", "describe", "job").json();
        assertThat(report.remove("createdAt").getAsString()).endsWith("Z");
        assertThat(report.remove("lastProgressAt").getAsString()).endsWith("Z");
        assertThat(report.remove("rate").getAsDouble()).isPositive();
        assertThat(report).isEqualTo(JsonParser.parseString("""
                {"name": "job", "state": "waiting", "type": "count-down", "level": "XDC", "count": 4, "initialCount": 5,
                 "countPerSite": {"eu": 5, "us": -1}, "expiresAt": null, "abortReason": null, "succeeded": 1, "failed": 0,
                 "maxFailures": null, "lastFailure": null, "step": "not-started", "stepRuns": 0, "shards": 1}"""));
    }

    @Test
    void awaitRedrawsItsBarUntilTheLatchOpens() {
        var job = application.createCountDownLatch("job", 4);
        job.countDown();
        var screen = new StringWriter();
        var terminal =
                new Terminal(InputStream.nullInputStream(), new PrintWriter(screen), new PrintWriter(screen), true);
        var waiter = new FutureTask<>(
                () -> Main.run(terminal, Map.of("COUNTERS_URI", uri), "latch", "await", "job", "--timeout", "2m"));
        new Thread(waiter).start();

        await().atMost(Duration.ofMinutes(1)).until(() -> screen.toString().contains("25%  3 left, 1 ok, 0 failed"));
        assertThat(waiter).isNotDone();
        job.countDown();
        job.countDown();
        job.countDown();

        assertThat(waiter).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(0);
        assertThat(screen.toString())
                .contains("\r[" + "#".repeat(20) + "] 100%")
                .endsWith("\nopen\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a\né b\nc\n", "\uFEFFa\r\né b\r\nc", "a\ré b\rc\r", "\n a\t\n\n  \né b \nc\nc\na\n\n"})
    void aListOfTasksGivesTheSameResultHoweverItWasSaved(String text) throws IOException {
        application.createCountDownLatch("job", 3).countDown("a");
        Path file = Files.writeString(folder.resolve("tasks.txt"), text);

        assertThat(counters("latch", "pending", "job", file.toString())
                        .prints("é b", "c")
                        .err())
                .doesNotContain("Warning");
        pending(text.getBytes(UTF_8)).prints("é b", "c");
    }

    @Test
    void aListThatCannotBeReadIsRefusedWithItsCause() {
        application.createCountDownLatch("job", 1);

        pending("é\n".getBytes(ISO_8859_1)).fails(2, "UTF-8");
        pending("a\n".getBytes(UTF_16)).fails(2, "UTF-8");
        pending("a\n".getBytes(UTF_16LE)).fails(2, "UTF-8");
        pending(("a\n" + "b".repeat(257)).getBytes(UTF_8)).fails(2, "Line 2", "256 bytes");
        pending(new byte[(64 << 20) + 1]).fails(2, "64 MiB");
        pending("\n\n".getBytes(UTF_8)).fails(2, "no tasks");
        counters("latch", "pending", "job", folder.resolve("absent").toString()).fails(2, "Cannot read", "absent");
        Run.person(uri, "", "latch", "pending", "job").fails(2, "add a FILE");
    }

    @Test
    void aListThatDoesNotFitTheLatchGetsAWarning() {
        application.createCountDownLatch("job", 2).countDown("a");

        assertThat(pending("A\nb\n".getBytes(UTF_8)).prints("A", "b").err())
                .contains("not in the list: 1", "leaves 2 pending, but the count is 1");
    }

    private Run pending(byte[] input) {
        return Run.of(uri, false, input, "latch", "pending", "job");
    }
}
