package io.counters.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.monitoring.MonitoringFiles.Rule;
import io.counters.servers.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PrometheusRulesTest {
    @Test
    void promtoolPassesTheRulesTests() {
        String promtool = Programs.require("promtool", "prometheus");
        Path tests = MonitoringFiles.RULE_TESTS;

        String output = Programs.run(
                tests.getParent(),
                List.of(promtool, "test", "rules", tests.getFileName().toString()));

        assertThat(output).contains("SUCCESS").doesNotContain("WARNING");
    }

    @ParameterizedTest
    @MethodSource("io.counters.monitoring.MonitoringFiles#rules")
    void eachRuleIsTestedFiringAndQuiet(Rule rule) throws IOException {
        assertThat(MonitoringFiles.ruleChecks())
                .filteredOn(check -> check.get("alertname").asText().equals(rule.name()))
                .map(check -> check.has("exp_alerts"))
                .contains(true, false);
    }

    @ParameterizedTest
    @MethodSource("io.counters.monitoring.MonitoringFiles#rules")
    void eachRulePointsToItsSectionOfTheManual(Rule rule) throws IOException {
        assertThat(rule.runbook()).isEqualTo("docs/alerts.md#" + rule.name().toLowerCase(Locale.ROOT));
        assertThat(Files.readAllLines(MonitoringFiles.ROOT.resolve("docs/alerts.md")))
                .contains("## " + rule.name());
    }
}
