package io.counters.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.bench.clients.Backend;
import io.counters.bench.parts.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final Row LONE =
            row(Backend.ETCD, "1x1", Figure.of("calls/s", 12_345.6).atLeast(100));
    private static final Row HOT =
            row(Backend.ETCD, "1x64", Figure.of("p99 ms", 0.12345).atMost(0.1));
    private static final Row OTHER = row(Backend.HBASE, "1x1", Figure.of("calls/s", 1_001));
    private static final Row SKIPPED = row(Backend.ETCD, Row.SKIPPED + "no $1 |\netcd");

    @TempDir
    Path folder;

    @Test
    void aPartialRunReplacesOnlyItsOwnRowsAndKeepsTheOrder() {
        Row again = row(Backend.ETCD, "1x1", Figure.of("calls/s", 7));

        assertThat(Results.merge(List.of(LONE, HOT, OTHER), List.of(again))).containsExactly(again, HOT, OTHER);
    }

    @Test
    void figuresAndTheReasonForHavingNoneReplaceEachOther() {
        assertThat(Results.merge(List.of(LONE, HOT, OTHER), List.of(SKIPPED))).containsExactly(SKIPPED, OTHER);
        assertThat(Results.merge(List.of(SKIPPED, OTHER), List.of(HOT))).containsExactly(HOT, OTHER);
    }

    @Test
    void rowsSurviveTheFileEvenWithARatioToZero() throws IOException {
        Row infinite = row(Backend.SQLITE, "8x8", Figure.of("ratio", Double.POSITIVE_INFINITY));
        Path file = folder.resolve("rows.jsonl");

        Results.write(file, List.of(LONE, SKIPPED));
        Results.append(file, infinite);

        assertThat(Results.read(file)).containsExactly(LONE, SKIPPED, infinite);
    }

    @Test
    void aRunPrintsTargetsAndMarksMisses() {
        assertThat(Printout.of(List.of(LONE, HOT, OTHER))).isEqualTo("""

                table
                | store | case | calls/s        | p99 ms                 |
                | ----- | ---- | -------------- | ---------------------- |
                | etcd  | 1x1  | 12,300 (≥ 100) |                        |
                | etcd  | 1x64 |                | 0.123 (≤ 0.1) **miss** |
                | HBase | 1x1  | 1,001          |                        |

                Targets met: 1 of 2. Benchmarks skipped: 0; failed: 0.
                """);
    }

    @Test
    void aFigureThatIsNoNumberMissesItsTarget() {
        assertThat(Figure.of("ratio", Double.POSITIVE_INFINITY).atLeast(1).misses())
                .isTrue();
        assertThat(Figure.of("ratio", Double.NaN).atMost(1).misses()).isTrue();
    }

    @Test
    void fillingThePageChangesOnlyItsRegionsAndCanBeRepeated() {
        String page = "A\n<!-- hardware -->\nstale\n<!-- end -->\nB\n<!-- table -->\n<!-- end -->\nC\n";
        List<Row> rows = List.of(LONE, HOT, SKIPPED);

        String filled = Page.fill(page, rows);

        assertThat(filled)
                .startsWith("A\n")
                .endsWith("\nC\n")
                .contains("\nB\n", "some machine", " 12,300 ", "skipped: no $1 \\| etcd")
                .doesNotContain("stale", "≥", "≤", "miss")
                .isEqualTo(Page.fill(filled, rows));
    }

    @Test
    void aPartThatWasMeasuredInTwoRunsHasTheStoresOfEachNamed() {
        var elsewhere = new Row("table", Backend.SQLITE, "1x1", OTHER.figures(), "elsewhere");

        assertThat(Page.fill("<!-- hardware --><!-- end -->", List.of(LONE, HOT, OTHER, elsewhere)))
                .contains("- some machine: table (etcd, HBase).", "- elsewhere: table (SQLite).");
    }

    @Test
    void thePageHasARegionForEveryPublishedPartAndShowsTheCommittedResults() throws IOException {
        String page = Files.readString(Path.of("../docs/performance.md"));

        assertThat(EnumSet.complementOf(EnumSet.of(Part.RELEASE)))
                .allSatisfy(part -> assertThat(page).contains("<!-- " + part + " -->"));
        assertThat(page).isEqualTo(Page.fill(page, Results.read(Path.of("results.jsonl"))));
    }

    @Test
    void onePartMeasuredAgainChangesOnlyItsFigureAndTheHardware() throws IOException {
        List<Row> old = Results.read(Path.of("results.jsonl"));
        String page = Files.readString(Path.of("../docs/performance.md"));
        var again = new Row("async", Backend.ETCD, "addAsync", List.of(Figure.of("adds/s", 424_242)), "elsewhere");

        List<Row> merged = Results.merge(old, List.of(again));

        assertThat(merged).hasSameSizeAs(old);
        String regions = "(?s)<!-- (async|hardware) -->.*?<!-- end -->";
        assertThat(Page.fill(page, merged)).contains("424,242", "- elsewhere: async.");
        assertThat(Page.fill(page, merged).replaceAll(regions, "")).isEqualTo(page.replaceAll(regions, ""));
    }

    private static Row row(Backend store, String label, Figure... figures) {
        return new Row("table", store, label, List.of(figures), "some machine");
    }
}
