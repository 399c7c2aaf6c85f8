package io.counters.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.counters.Quota;
import io.counters.QuotaOptions;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Amounts are checked on a slow bucket, since a window may end while a test runs. */
class QuotaCommandsTest extends OnSqlite {
    @Test
    void describeShowsWhyATenantIsRefusedWithoutBeingGivenThePlan() {
        bucket().tryAcquire(7);
        Instant full =
                application.admin().describeQuota("api").orElseThrow().fullAt().orElseThrow();

        assertThat(counters("quota", "describe", "api").lines())
                .contains("plan:        10 in a token bucket that refills in 10d", "in use:      7", "remaining:   3")
                .anyMatch(line -> line.matches("full again: .*Z \\(in 6d\\)"));
        assertThat(counters("describe", "api", "--json").out())
                .startsWith("{\"kind\":\"quota\",\"name\":\"api\",\"value\":7,")
                .contains("\"limit\":10,\"windowMillis\":null,\"refillMillis\":864000000,\"calendar\":null,"
                        + "\"zone\":null,\"remaining\":3,\"fullAt\":\"" + full + "\"}");
        counters("list", "--json").prints("{\"kind\":\"quota\",\"name\":\"api\",\"value\":7}");
        counters("quota", "describe", "idle").fails(3, "no quota 'idle'", "none of it is in use");
    }

    @Test
    void acquireSharesTheApplicationsQuotaAndARefusalSaysWhenToRetry() {
        bucket().tryAcquire(4, "request");

        acquire("api 4 --limit 10 --refill 10d --key request").prints("allowed: 6 left");
        acquire("api --limit 10 --refill 10d --json")
                .prints("{\"name\":\"api\",\"allowed\":true,\"remaining\":5,\"retryAfterMillis\":null}");
        acquire("api 6 --limit 10 --refill 10d").printsAndFails(4, "refused: 5 left", "Try again in 86");
        acquire("api 11 --limit 10 --refill 10d").printsAndFails(4, "refused: 5 left", "waiting will not help");
        acquire("api 5 --limit 10 --refill 10d --key request").fails(2, "request");

        JsonObject refusal = acquire("api 6 --limit 10 --refill 10d --json").json();
        assertThat(Duration.ofMillis(refusal.get("retryAfterMillis").getAsLong()))
                .isBetween(Duration.ofHours(23), Duration.ofDays(1));
        assertThat(bucket().remaining()).isEqualTo(5);
    }

    @Test
    void anotherPeriodIsConfirmedFirstAndAnotherLimitIsNot() {
        acquire("api --limit 10 --window 1m").lines();

        acquire("api --limit 10 --calendar month --zone UTC")
                .fails(4, "from 10 per window of 1m to 10 per calendar month in UTC", "--yes");
        acquire("api --limit 10 --refill 1m").fails(2, "token bucket", "nothing changed");
        acquire("api --limit 20 --window 60s").lines();
        assertThat(counters("describe", "api").out()).contains("20 per window of 1m");

        acquire("api --limit 10 --window 300d --yes").lines();
        assertThat(counters("describe", "api").out()).contains("10 per window of 300d");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', ignoreLeadingAndTrailingWhitespace = false, textBlock = """
            --window=60|--key=a|per window of 1m
            --window= 1.5 S |--key-retention=1h|per window of 1500ms
            --window=90s|--key=a|per window of 90s
            --refill=120min|--key=a|in a token bucket that refills in 2h
            --calendar=day|--zone=Europe/Paris|per calendar day in Europe/Paris
            --calendar= DAYS|--zone= america/new york |per calendar day in America/New_York
            --calendar=Monthly|--zone=utc|per calendar month in UTC
            --calendar=month|--zone=z|per calendar month in UTC
            --calendar=daily|--zone=utc +5:30|per calendar day in +05:30
            --calendar=day|--zone=-8|per calendar day in -08:00
            """)
    void aPlanIsTakenAsPeopleTypeIt(String period, String more, String shown) {
        counters("quota", "acquire", "api", "--limit", "5", period, more).prints("allowed: 4 left");

        assertThat(counters("quota", "describe", "api").lines()).contains("plan:        5 " + shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            api --window 1m                                | --limit
            api --limit 5                                  | Give one of
            api --limit 5 --window 1m --refill 1m          | Give one of
            api --limit 5 --calendar day                   | go together
            api --limit 5 --window 1d --zone UTC           | go together
            api --limit 5 --calendar week --zone UTC       | not day or month
            api --limit 5 --calendar day --zone Paris      | such as Europe/Paris
            api --limit -1 --window 1m                     | negative
            api --limit 5 --window 367d                    | 366 days
            api --limit 5 --window 1m --key-retention 0    | retention
            api 0 --limit 5 --window 1m                    | amount
            """)
    void wrongArgumentsCreateNothing(String line, String explanation) {
        acquire(line).fails(2, explanation);

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void deletingAQuotaFreesItAndSettingDoesNot() {
        bucket().tryAcquire(10);

        assertThat(counters("set", "api", "0").prints("0").err()).contains("Warning", "the quota 'api'");
        counters("get", "api", "--kind", "quota").prints("10");
        counters("delete", "api", "--kind", "quota", "-y").prints("deleted");

        assertThat(bucket().remaining()).isEqualTo(10);
    }

    private Quota bucket() {
        return application.quota("api", QuotaOptions.tokenBucket(10, Duration.ofDays(10)));
    }

    private Run acquire(String line) {
        return counters(("quota acquire " + line).split(" "));
    }
}
