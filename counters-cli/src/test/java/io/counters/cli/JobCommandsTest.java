package io.counters.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.counters.Counters;
import io.counters.core.DistributedCounters;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The latch commands on failures, limits, shards and the final step. */
class JobCommandsTest extends OnSqlite {
    @ParameterizedTest
    @ValueSource(strings = {"1", " 4 "})
    void aTasksFirstReportStandsAndTheSplitIsShown(String shards) {
        counters("latch", "create", "job", "3", "--shards", shards).prints("ready");
        counters("latch", "down", "job", "a").prints("counted: a");
        counters("latch", "fail", "job", "a").prints("counted before: a");
        counters("latch", "fail", "job", "b", "disk full").prints("failed: b");
        counters("latch", "down", "job", "b").prints("counted before: b");

        counters("latch", "failed", "job").prints("b");
        counters("latch", "failed", "job", "--json").prints("{\"task\":\"b\"}");
        assertThat(counters("latch", "describe", "job").lines())
                .contains("succeeded:      1", "failed:         1", "  last:         b", "  because:      disk full")
                .contains("final step:     not-started");
        JsonObject report = json("latch", "describe", "job");
        assertThat(report.get("shards")).hasToString(shards.strip());
        assertThat(report.getAsJsonObject("lastFailure").get("reason")).hasToString("\"disk full\"");

        counters("latch", "fail", "job", "c", "--json").prints("{\"name\":\"job\",\"task\":\"c\",\"counted\":true}");
        assertThat(counters("latch", "await", "job").prints("open").err()).contains("100%  0 left, 1 ok, 2 failed");
        JsonObject opened = json("latch", "await", "job");
        assertThat(opened.remove("rate").getAsDouble()).isPositive();
        assertThat(opened).isEqualTo(JsonParser.parseString("""
                {"name": "job", "result": "open", "succeeded": 1, "failed": 2, "step": "not-started"}"""));
    }

    @Test
    void theFailurePastTheLimitIsRecordedAndAbortsTheLatch() {
        counters("latch", "create", "job", "3", "--max-failures", "1").prints("ready");
        assertThat(counters("latch", "fail", "job", "a").prints("failed: a").err())
                .doesNotContain("aborted");

        assertThat(counters("latch", "fail", "job", "b").prints("failed: b").err())
                .contains("now aborted");

        counters("latch", "fail", "job", "c").fails(6, "aborted");
        counters("latch", "await", "job").fails(6, "aborted");
        assertThat(counters("latch", "failed", "job").lines()).containsExactlyInAnyOrder("a", "b");
        assertThat(counters("latch", "describe", "job").lines()).contains("failed:         2, with a limit of 1");
    }

    @Test
    void anUpDownLatchHasItsSplitInDescribeAndNotInTheList() {
        application.getOrCreateCountUpDownLatch("crawl").countUpAll(List.of("a", "b", "c", "d"));
        counters("latch", "down", "crawl", "a", "b").lines();
        counters("latch", "fail", "crawl", "c").prints("failed: c");

        assertThat(counters("latch", "describe", "crawl").lines()).contains("succeeded:      2", "failed:         1");
        assertThat(json("latch", "list").toString()).contains("\"succeeded\":null,\"failed\":1,");
    }

    @Test
    void theRateIsTheMeanUpToTheLastReportAndTheStepsStateFollowsIt() throws InterruptedException {
        Instant created = Instant.now();
        var now = new AtomicReference<>(created);
        InstantSource clock = now::get;
        try (Counters worker = DistributedCounters.builder()
                .uri(uri)
                .clock(clock.withZone(ZoneOffset.UTC))
                .build()) {
            var job = worker.createCountDownLatch("job", 120);
            now.set(created.plusMillis(100));
            job.countDownAll(IntStream.range(0, 120).mapToObj(Integer::toString).toList());
            now.set(created.plusSeconds(60));

            job.runOnceIfOpen(() -> assertThat(counters("latch", "await", "job").err())
                    .contains("120 ok, 0 failed, 1200/s, step running"));
        }

        assertThat(counters("latch", "describe", "job").lines())
                .contains("rate:           1200 tasks a second", "final step:     completed");
        assertThat(counters("latch", "describe", "job", "--json").out())
                .contains("\"rate\":1200,\"step\":\"completed\",\"stepRuns\":1,");
    }

    @Test
    void tasksAndReasonsStayText() {
        String task = "a\033[2J\nb";
        String reason = "\033]0;title\007%s\r\u202efake";
        counters("latch", "create", "job", "2", "--max-failures", "0").prints("ready");

        for (Run run : List.of(
                counters("latch", "fail", "job", task, reason),
                counters("latch", "failed", "job"),
                counters("latch", "describe", "job"),
                counters("latch", "describe", "job", "--json"))) {
            assertThat(run.out()).contains("a\\u001b[2J");
            assertThat(run.out() + run.err()).doesNotContain("\033", "\007", "\r", "\u202e", "\nb");
        }
        assertThat(counters("latch", "await", "job").fails(6, "aborted").err())
                .doesNotContain("\033", "\007", "\r", "\u202e");
        JsonObject last = json("latch", "describe", "job").getAsJsonObject("lastFailure");
        assertThat(last.get("task").getAsString()).isEqualTo(task);
        assertThat(last.get("reason").getAsString()).isEqualTo(reason);
    }

    @Test
    void aFailureThatIsRefusedChangesNothing() {
        counters("latch", "fail", "job", "a").fails(3, "job");
        counters("latch", "create", "job", "2").prints("ready");

        counters("latch", "fail", "job").fails(2, "TASK");
        counters("latch", "fail", "job", "a", " ").fails(2, "reason");
        counters("latch", "fail", "job", "a", "é".repeat(501)).fails(2, "reason", "bytes");

        counters("get", "job").prints("2");
        counters("latch", "failed", "job").prints();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --shards 0                           | from 1 to 256
            --shards 257                         | from 1 to 256
            --max-failures -1                    | negative
            --shards 2 --max-failures 1          | shard
            --shards 2 --up-down                 | up-down
            --shards 2 --sites a --site a        | XDC
            --max-failures 1 --sites a --site a  | XDC
            """)
    void settingsThatCannotHoldAreRefused(String options, String explanation) {
        counters(("latch create job 5 " + options).split(" ")).fails(2, explanation);
    }

    private JsonObject json(String... arguments) {
        String[] all = ("--json " + String.join(" ", arguments)).split(" ");
        return JsonParser.parseString(counters(all).lines().get(0)).getAsJsonObject();
    }
}
