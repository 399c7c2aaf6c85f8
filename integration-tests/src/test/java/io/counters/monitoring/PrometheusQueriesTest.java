package io.counters.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.counters.monitoring.MonitoringFiles.Rule;
import io.counters.servers.Prometheus;
import io.counters.servers.SharedServer;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Puts the queries of the rules and of the dashboard to a real Prometheus, which scrapes a running application. */
class PrometheusQueriesTest {
    /** The namespace whose trouble each rule must find. */
    private static final Map<String, String> TROUBLES = Map.of(
            "CountersOutcomeUnknown", "unknown",
            "CountersStoreLost", "lost",
            "CountersCallsFailing", "lost",
            "CountersCallsSlow", "lost",
            "CountersQueueNearlyFull", "queued",
            "CountersLongWait", "waiting",
            "CountersCleanUpStalled", "stalled",
            "CountersDamagedRecords", "damaged");

    private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.+), (\\w+)\\)");
    private static final JsonMapper JSON = new JsonMapper();

    private static TroubledApplication application;
    private static SharedServer<Prometheus> prometheus;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, SQLException {
        prometheus = SharedServer.of(() -> Prometheus.start(application.port(), MonitoringFiles.RULES));
        application = new TroubledApplication(folder);
    }

    @AfterAll
    static void stop() {
        prometheus.close();
        application.close();
    }

    @ParameterizedTest
    @MethodSource("io.counters.monitoring.MonitoringFiles#rules")
    void eachRuleFindsItsTroubleAndNoneInAHealthyClient(Rule rule) {
        // Only the wait of an hour cannot be had for real.
        String expression =
                rule.name().equals("CountersLongWait") ? rule.expression().replace("> 3600", "> 2") : rule.expression();

        eventually(() -> assertThat(query(expression).findValuesAsText("namespace"))
                .contains(TROUBLES.get(rule.name()))
                .doesNotContain("healthy"));
    }

    static List<String> panelQueries() throws IOException {
        return MonitoringFiles.dashboard().findValuesAsText("expr");
    }

    @ParameterizedTest
    @MethodSource("panelQueries")
    void eachPanelShowsNumbersOfTheChosenJobsAndNamespacesOnly(String expression) throws IOException {
        eventually(() -> assertThat(query(interpolated(expression, ".*", ".*")))
                .as(expression)
                .map(series -> series.at("/value/1").asText())
                .anyMatch(value -> value.matches("[0-9.e+-]+")));

        assertThat(query(interpolated(expression, "another", ".*"))).isEmpty();
        assertThat(query(interpolated(expression, ".*", "another"))).isEmpty();
    }

    @Test
    void theDashboardsVariablesOfferTheJobAndTheNamespaces() throws IOException {
        JsonNode dashboard = MonitoringFiles.dashboard();

        eventually(() -> {
            assertThat(choices(dashboard, "job")).containsExactly("application");
            assertThat(choices(dashboard, "namespace")).containsAll(TROUBLES.values());
        });
    }

    @Test
    void theManualListsEveryMeterByItsName() throws IOException {
        String manual = Files.readString(MonitoringFiles.ROOT.resolve("docs/metrics.md"));

        assertThat(application.meterNames())
                .isNotEmpty()
                .allSatisfy(name -> assertThat(manual).contains("| `" + name + "` |"));
    }

    private static List<String> choices(JsonNode dashboard, String variable) throws IOException {
        String query = dashboard
                .at("/templating/list")
                .valueStream()
                .filter(each -> each.get("name").asText().equals(variable))
                .map(each -> each.get("query").asText())
                .findFirst()
                .orElseThrow();
        Matcher call = LABEL_VALUES.matcher(interpolated(query, "application", ".*"));
        assertThat(call.matches()).as(query).isTrue();
        return data("label/" + call.group(2) + "/values?match%5B%5D=", call.group(1))
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    private static String interpolated(String expression, String job, String namespace) {
        return expression.replace("$__rate_interval", "1m").replace("$job", job).replace("$namespace", namespace);
    }

    private static JsonNode query(String expression) throws IOException {
        return data("query?query=", expression).get("result");
    }

    private static JsonNode data(String request, String argument) throws IOException {
        JsonNode answer =
                JSON.readTree(prometheus.get().get("/api/v1/" + request + URLEncoder.encode(argument, UTF_8)));
        if (!answer.path("status").asText().equals("success")) {
            throw new IllegalStateException("Prometheus refused " + argument + ": " + answer);
        }
        return answer.get("data");
    }

    private static void eventually(ThrowingRunnable assertion) {
        prometheus.get();
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(250))
                .atMost(Duration.ofMinutes(1))
                .untilAsserted(assertion);
    }
}
