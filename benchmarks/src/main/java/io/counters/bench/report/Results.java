package io.counters.bench.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import io.counters.bench.load.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Rows in a file, one JSON object a line. */
public final class Results {
    private static final Gson GSON = new GsonBuilder()
            .serializeSpecialFloatingPointValues()
            .disableHtmlEscaping()
            .create();
    private static final List<String> SHAPES =
            Arrays.stream(Shape.values()).map(Shape::toString).toList();

    private Results() {}

    public static List<Row> read(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .filter(line -> !line.isBlank())
                .map(line -> GSON.fromJson(line, Row.class))
                .toList();
    }

    public static void write(Path file, List<Row> rows) throws IOException {
        Files.write(file, rows.stream().map(GSON::toJson).toList());
    }

    public static void append(Path file, Row row) throws IOException {
        Files.write(file, List.of(GSON.toJson(row)), StandardOpenOption.APPEND);
    }

    /** Returns the fresh rows and the old ones that they do not replace, by part, store and shape. */
    public static List<Row> merge(List<Row> old, List<Row> fresh) {
        return Stream.concat(old.stream().filter(row -> fresh.stream().noneMatch(f -> f.replaces(row))), fresh.stream())
                .sorted(Comparator.comparing(Row::part)
                        .thenComparing(Row::store)
                        .thenComparing(row -> SHAPES.indexOf(row.label())))
                .toList();
    }
}
