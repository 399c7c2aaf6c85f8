package io.counters.bench.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes Markdown of rows, and puts it between the page's {@code <!-- NAME -->} and {@code <!-- end -->} lines. */
public final class Page {
    public static final String CHART_FILE = "performance.png";

    private static final Pattern REGION = Pattern.compile("(?s)<!-- ([a-z-]+) -->.*?<!-- end -->");
    private static final String EMPTY = "Not measured yet.\n";

    private Page() {}

    /** A region's name is a part's, or else {@code chart}, {@code summary} or {@code hardware}. */
    public static String fill(String page, List<Row> rows) {
        return REGION.matcher(page).replaceAll(region -> {
            String name = region.group(1);
            String text = switch (name) {
                case "chart" ->
                    Chart.stores(rows).isEmpty() ? EMPTY : "![Throughput and p99 by shape](" + CHART_FILE + ")\n";
                case "summary" -> summary(rows);
                case "hardware" -> hardware(rows);
                default ->
                    table(rows.stream().filter(row -> row.part().equals(name)).toList());
            };
            return Matcher.quoteReplacement("<!-- " + name + " -->\n\n" + text + "\n<!-- end -->");
        });
    }

    /** Returns one part's figures, and below them what was skipped or failed. */
    public static String table(List<Row> rows) {
        List<Row> measured =
                rows.stream().filter(row -> !row.figures().isEmpty()).toList();
        String reasons = rows.stream()
                .filter(row -> row.figures().isEmpty())
                .map(row -> "- " + row.store() + " " + plain(row.label()) + "\n")
                .collect(Collectors.joining());
        if (measured.isEmpty()) {
            return reasons.isEmpty() ? EMPTY : reasons;
        }
        return grid(measured) + (reasons.isEmpty() ? "" : "\n" + reasons);
    }

    /** The columns are padded, so that it reads in a terminal too. */
    private static String grid(List<Row> rows) {
        List<String> names = rows.stream()
                .flatMap(row -> row.figures().stream())
                .map(Figure::name)
                .distinct()
                .toList();
        List<List<String>> lines = new ArrayList<>();
        lines.add(Stream.concat(Stream.of("store", "case"), names.stream()).toList());
        for (Row row : rows) {
            Stream<String> figures = names.stream()
                    .map(name -> row.figure(name).map(Figure::text).orElse(""));
            lines.add(Stream.concat(Stream.of(row.store().toString(), plain(row.label())), figures)
                    .toList());
        }
        int[] widths = IntStream.range(0, names.size() + 2)
                .map(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
        lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
        return lines.stream()
                .map(line -> IntStream.range(0, widths.length)
                        .mapToObj(column -> line.get(column)
                                + " ".repeat(widths[column] - line.get(column).length()))
                        .collect(Collectors.joining(" | ", "| ", " |\n")))
                .collect(Collectors.joining());
    }

    public static String summary(List<Row> rows) {
        if (rows.isEmpty()) {
            return EMPTY;
        }
        List<Figure> targets = rows.stream()
                .flatMap(row -> row.figures().stream())
                .filter(figure -> figure.least() != null || figure.most() != null)
                .toList();
        long failed = rows.stream().filter(Row::failed).count();
        long skipped =
                rows.stream().filter(row -> row.label().startsWith(Row.SKIPPED)).count();
        return "Targets met: %d of %d. Benchmarks skipped: %d; failed: %d.\n"
                .formatted(
                        targets.stream().filter(figure -> !figure.misses()).count(), targets.size(), skipped, failed);
    }

    private static String hardware(List<Row> rows) {
        Map<String, Set<String>> partsByConditions = new LinkedHashMap<>();
        rows.forEach(row -> partsByConditions
                .computeIfAbsent(row.conditions(), unused -> new TreeSet<>())
                .add(row.part()));
        var text = new StringBuilder();
        partsByConditions.forEach(
                (conditions, parts) -> text.append("- %s: %s.\n".formatted(conditions, String.join(", ", parts))));
        return rows.isEmpty() ? EMPTY : text.toString();
    }

    private static String plain(String text) {
        return text.replaceAll("\\s+", " ").replaceAll("[|<*]", "\\\\$0");
    }
}
