package io.counters.clusters;

import io.counters.history.Ending;
import io.counters.history.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What each kind of fault did to the clients, as a Markdown table. */
final class Figures {
    private static final List<String> COUNTED = List.of("failed", "told DISCONNECTED", "error");

    private final Map<String, List<Long>> recoveries = new TreeMap<>();
    private final Map<List<String>, Integer> counts = new LinkedHashMap<>();
    private final Map<String, Integer> totals = new LinkedHashMap<>();

    /** Puts all that happened since the last round down to this fault. */
    void add(Fault fault, Duration recovery, Clients clients) {
        recoveries.computeIfAbsent(fault.name(), name -> new ArrayList<>()).add(recovery.toMillis());
        for (String event : COUNTED) {
            int total = clients.count(event);
            counts.merge(List.of(fault.name(), event), total - totals.getOrDefault(event, 0), Integer::sum);
            totals.put(event, total);
        }
    }

    String table() {
        var table = new StringBuilder("| fault | times | failed calls | disconnections | background errors"
                + " | recovery in ms, median | longest |\n|---|--:|--:|--:|--:|--:|--:|\n");
        recoveries.forEach((fault, millis) -> {
            millis.sort(null);
            table.append("| %s | %d |".formatted(fault, millis.size()));
            COUNTED.forEach(event -> table.append(" %,d |".formatted(counts.get(List.of(fault, event)))));
            table.append(" %,d | %,d |\n".formatted(millis.get(millis.size() / 2), millis.get(millis.size() - 1)));
        });
        return table.toString();
    }

    static String calls(List<Operation> history) {
        Map<Ending, Long> endings = history.stream()
                .collect(Collectors.groupingBy(
                        Operation::ending, () -> new EnumMap<>(Ending.class), Collectors.counting()));
        return history.size() + " calls " + endings;
    }
}
