package io.counters.bench.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes Markdown of rows, and puts it between the page's {@code <!-- NAME -->} and {@code <!-- end -->} lines. */
public final class Page {
    public static final String CHART_FILE = "performance.png";

    private static final Pattern REGION = Pattern.compile("(?s)<!-- ([a-z-]+) -->.*?<!-- end -->");

    private Page() {}

    /** A region's name is a part's, or else {@code chart} or {@code hardware}. */
    public static String fill(String page, List<Row> rows) {
        return REGION.matcher(page).replaceAll(region -> {
            String name = region.group(1);
            String text = switch (name) {
                case "chart" ->
                    Chart.stores(rows).isEmpty() ? Table.EMPTY : "![Throughput and p99 by shape](" + CHART_FILE + ")\n";
                case "hardware" -> hardware(rows);
                default -> Table.of(Row.ofPart(name, rows), Figure::text);
            };
            return Matcher.quoteReplacement("<!-- " + name + " -->\n" + text + "<!-- end -->");
        });
    }

    private static String hardware(List<Row> rows) {
        Map<String, Set<String>> partsByConditions = new LinkedHashMap<>();
        rows.forEach(row -> partsByConditions
                .computeIfAbsent(row.conditions(), unused -> new TreeSet<>())
                .add(partWithStores(row, rows)));
        var text = new StringBuilder();
        partsByConditions.forEach(
                (conditions, parts) -> text.append("- %s: %s.\n".formatted(conditions, String.join(", ", parts))));
        return rows.isEmpty() ? Table.EMPTY : text.toString();
    }

    /** Names the stores of this row's run only if the part has rows of another run too. */
    private static String partWithStores(Row row, List<Row> rows) {
        List<Row> part = Row.ofPart(row.part(), rows);
        List<Row> run = part.stream()
                .filter(other -> other.conditions().equals(row.conditions()))
                .toList();
        String stores =
                run.stream().map(each -> each.store().toString()).distinct().collect(Collectors.joining(", "));
        return run.size() == part.size() ? row.part() : row.part() + " (" + stores + ")";
    }
}
