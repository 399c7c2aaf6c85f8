package io.counters.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class DamagedRecordsTest extends OnSqlite {
    @Test
    void listNamesEachAndListsTheRest() throws SQLException {
        for (String name : List.of("a", "bad", "c")) {
            application.atomicLong(name).set(1);
            application.shardedCounter(name).add(2);
            application.createCountDownLatch(name, 3);
        }
        damage("default/long/-/bad");
        damage("default/shard/%/bad");
        damage("default/latch/%/bad");

        Run list = counters("list", "-q");

        assertNames(list, "long/-/bad", "/shard/", "/latch/");
        assertThat(list.out().replaceAll(" +", " ").lines())
                .containsExactly(
                        "KIND VALUE NAME",
                        "long 1 a",
                        "long 1 c",
                        "sharded 2 a",
                        "sharded 2 c",
                        "latch 3 a",
                        "latch 3 c");
        assertThat(counters("list", "a").lines()).hasSize(4);
    }

    @Test
    void listNamesALongThatIsDamagedOnceListedAndSkipsOneThatIsGone() {
        for (String name : List.of("a", "bad", "c", "gone")) {
            application.atomicLong(name).set(1);
        }

        Run list = observed(
                method -> {
                    if (method.equals("read")) {
                        damage("default/long/-/bad");
                        application.admin().deleteAtomicLong("gone");
                    }
                },
                "list",
                "--kind",
                "long",
                "-q");

        assertNames(list, "long/-/bad");
        assertThat(list.out().replaceAll(" +", " ").lines()).containsExactly("KIND VALUE NAME", "long 1 a", "long 1 c");
    }

    @Test
    void listNamesAStockAndAQuotaThatAreDamaged() throws SQLException {
        createEveryKind();
        damage("default/stock/-/seats");
        damage("default/quota/-/api");

        Run list = counters("list", "-q", "--json");

        assertNames(list, "stock/-/seats", "quota/-/api");
        assertThat(list.out()).hasLineCount(4);
    }

    @Test
    void latchListNamesEachAndListsTheRest() throws SQLException {
        application.createCountDownLatch("bad", 1);
        application.createCountDownLatch("good", 1);
        counters("latch", "create", "wide", "2", "--sites", "eu,us", "--site", "eu")
                .prints("ready");
        counters("latch", "down", "wide", "--site", "us").prints("counted");
        damage("default/latch/%/bad");
        damage("default/%/%us%/wide");

        Run list = counters("latch", "list", "--json", "-q");

        assertNames(list, "/bad", "/wide");
        assertThat(list.out()).hasLineCount(1).contains("good");
    }

    @Test
    void sweepNamesEachOnceAndSweepsTheRest() throws SQLException {
        try (Counters past = yesterdayAt("default")) {
            for (String name : List.of("a", "bad1", "bad2", "c")) {
                past.atomicLong(name, AtomicLongOptions.defaults().withExpireAfterCreate(Duration.ofHours(1)))
                        .add(1, "key");
            }
        }
        damage("default/long/-/bad_");

        Run sweep = counters("sweep", "-q");

        assertNames(sweep, "long/-/bad1", "long/-/bad2");
        assertThat(sweep.out().lines()).containsExactly("records removed: 2");
    }

    @Test
    void aDamagedSequenceIsNotCalledAbsent() throws SQLException {
        application.idSequence("ids", 1).next();
        damage("default/%/ids");

        counters("delete", "ids", "--kind", "sequence", "-y").fails(8, "/ids");
    }

    private static void assertNames(Run run, String... keys) {
        assertThat(run.exit()).as(run.err()).isEqualTo(8);
        assertThat(run.err()).contains(keys).hasLineCount(keys.length + 1).doesNotContain("Exception");
        assertThat(run.err().lines()).last().asString().contains("The rest is done");
    }

    private void damage(String keysLike) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:" + uri);
                PreparedStatement edit =
                        connection.prepareStatement("UPDATE counters_cells SET value = 'many' WHERE key LIKE ?")) {
            edit.setString(1, keysLike);
            assertThat(edit.executeUpdate()).as(keysLike).isPositive();
        }
    }
}
