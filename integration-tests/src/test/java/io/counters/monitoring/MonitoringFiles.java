package io.counters.monitoring;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What the folder {@code monitoring} holds. */
final class MonitoringFiles {
    static final Path ROOT = Path.of("..");
    static final Path RULES = ROOT.resolve("monitoring/alerts.yml");
    static final Path RULE_TESTS = ROOT.resolve("monitoring/alerts-test.yml");

    record Rule(String name, String expression, String runbook) {
        @Override
        public String toString() {
            return name;
        }
    }

    private MonitoringFiles() {}

    static List<Rule> rules() throws IOException {
        return new YAMLMapper()
                .readTree(RULES.toFile()).findParents("expr").stream()
                        .map(rule -> new Rule(
                                rule.path("alert").asText(),
                                rule.path("expr").asText(),
                                rule.at("/annotations/runbook").asText()))
                        .toList();
    }

    /** Returns the checks of an alert at a time, in all of promtool's tests. */
    static List<JsonNode> ruleChecks() throws IOException {
        return new YAMLMapper().readTree(RULE_TESTS.toFile()).findParents("alertname");
    }

    static JsonNode dashboard() throws IOException {
        return new JsonMapper()
                .readTree(ROOT.resolve("monitoring/dashboard.json").toFile());
    }
}
