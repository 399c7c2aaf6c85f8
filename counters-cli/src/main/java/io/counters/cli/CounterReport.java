package io.counters.cli;

import io.counters.CounterDescription;
import io.counters.QuotaDescription;
import io.counters.StockLevel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What {@code describe} shows.
 *
 * @param rows the lines of text that differ between kinds
 * @param details the JSON fields that only this kind has
 */
record CounterReport(Common common, List<Row> rows, List<Record> details) {
    record Row(String label, Object value) {}

    record Common(
            String kind,
            String name,
            long value,
            String createdAt,
            String updatedAt,
            @Nullable String expiresAt) {

        static Common of(Kind kind, String name, long value, CounterDescription found) {
            return new Common(
                    kind.toString(),
                    name,
                    value,
                    found.createdAt().toString(),
                    found.updatedAt().toString(),
                    found.expiresAt().map(Instant::toString).orElse(null));
        }
    }

    record Level(
            long available,
            long held,
            long confirmed,
            @Nullable String nextLapseAt) {}

    record Use(long remaining, @Nullable String fullAt) {}

    static CounterReport of(Invocation call, Kind kind, String name) {
        return switch (kind) {
            case STOCK -> ofStock(call, name);
            case QUOTA -> ofQuota(call, name);
            case LONG, SHARDED, LATCH, SEQUENCE -> {
                CounterDescription found = kind.description(call.counters(), name);
                yield new CounterReport(
                        Common.of(kind, name, found.value(), found),
                        List.of(new Row("value", found.value())),
                        List.of());
            }
        };
    }

    static CounterReport ofStock(Invocation call, String name) {
        CounterDescription found = Kind.STOCK.description(call.counters(), name);
        StockLevel level = StockCommands.existing(call, name).level();
        level.nextLapseAt().ifPresent(time -> StockCommands.warnIfOverdue(call, time));
        return new CounterReport(
                Common.of(Kind.STOCK, name, level.available(), found),
                List.of(
                        new Row("available", level.available()),
                        new Row("held", level.held()),
                        new Row("confirmed", level.confirmed()),
                        new Row(
                                "next lapse",
                                level.nextLapseAt().map(Words::dated).orElse("none"))),
                List.of(new Level(
                        level.available(),
                        level.held(),
                        level.confirmed(),
                        level.nextLapseAt().map(Instant::toString).orElse(null))));
    }

    static CounterReport ofQuota(Invocation call, String name) {
        QuotaDescription found = call.counters()
                .admin()
                .describeQuota(name)
                .orElseThrow(() -> new Failure(
                        Exit.NOT_FOUND,
                        "There is no quota '" + name + "': it has granted nothing lately, so none of it is in use."
                                + " 'counters list --kind quota' shows what there is"));
        PlanReport plan = PlanReport.of(found.options());
        return new CounterReport(
                Common.of(Kind.QUOTA, name, found.value(), found),
                List.of(
                        new Row("plan", plan.inWords()),
                        new Row("in use", found.value()),
                        new Row("remaining", found.remaining()),
                        new Row("full again", found.fullAt().map(Words::dated).orElse("now"))),
                List.of(
                        plan,
                        new Use(
                                found.remaining(),
                                found.fullAt().map(Instant::toString).orElse(null))));
    }

    void print(Invocation call) {
        List<Row> all = new ArrayList<>(List.of(new Row("name", common.name()), new Row("kind", common.kind())));
        all.addAll(rows);
        all.add(new Row("created", common.createdAt()));
        all.add(new Row("written", common.updatedAt()));
        all.add(new Row("expires", Objects.toString(common.expiresAt(), "never")));
        int width = all.stream().mapToInt(row -> row.label().length()).max().orElseThrow();
        List<String> lines = all.stream()
                .map(row ->
                        row.label() + ":" + " ".repeat(width + 2 - row.label().length()) + row.value())
                .toList();
        call.print(lines.get(0), common, details.toArray(Record[]::new));
        lines.stream().skip(1).forEach(call::printHeading);
    }
}
