package io.counters.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.counters.servers.DeadEnd;
import io.counters.servers.EtcdCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CopyCommandTest extends OnSqlite {
    private Path file;
    private String other;

    @BeforeEach
    void fill() {
        createEveryKind();
        file = folder.resolve("other.db");
        other = "sqlite:" + file;
    }

    @Test
    void everyKindGoesToAnotherStoreOrNamespace() {
        assertThat(counters("copy", "--to", other).prints(ALL_SIX).err()).contains(uri, other);
        counters("copy", "--to", other).prints("in the source: 6, copied: 0, mismatches: 0");
        counters("copy", "--to-namespace", "trial").prints(ALL_SIX);

        assertHasEveryKind(other, "default");
        assertHasEveryKind(uri, "trial");
    }

    @Test
    void aMistakenSourceOrTargetWritesNothing() {
        counters("copy").fails(2, "--to URI");
        counters("copy", "--to", "other.db").fails(2, "The target", "scheme");
        counters("copy", "--to", uri, "--replace", "-y").fails(2, "onto itself");
        counters("copy", "--to", other, "--replace").fails(4, "no terminal", other);
        counters("copy", "--to", other, "--namespace", "typo").fails(3, "'typo' has no counters");
        counters("copy", "--to", other, "--store", uri + "x").fails(3, "no store at");

        assertThat(file).doesNotExist();
    }

    @Test
    void aKilledCopyIsFinishedByRunningItAgain() throws Exception {
        ChildCommand.killAt("applyAll", () -> {}, "--store", uri, "copy", "--to", "observed:" + file);
        Run.script(other, "namespaces").prints("default");

        assertThat(counters("copy", "--to", other).lines())
                .singleElement()
                .asString()
                .matches("in the source: 6, copied: [56], mismatches: 0");

        assertHasEveryKind(other, "default");
    }

    @Test
    void aWriterLeftRunningShowsInTheReport() {
        Run.script(other, "add", "stray\033", "1").prints("1");

        Run run = besideAWriter("copy", "--to", other, "--json");

        assertThat(run.exit()).isEqualTo(10);
        assertThat(run.err()).contains("Something wrote meanwhile", "only the target");
        JsonObject report = run.json();
        assertThat(report.get("mismatchCount").getAsInt()).isEqualTo(2);
        assertThat(report.getAsJsonArray("mismatches").asList())
                .map(row -> List.of("reason", "kind", "name").stream()
                        .map(field -> row.getAsJsonObject().get(field).getAsString())
                        .toList())
                .containsExactly(List.of("differs", "long", "orders"), List.of("only-in-target", "long", "stray\033"));

        counters("copy", "--to", other, "--prefix", "orders", "--replace", "-y")
                .prints("in the source: 1, copied: 1, mismatches: 0");
    }

    @Test
    void progressIsShownAndMismatchesPastTheFirstThousandAreCounted() {
        createLongs("n", 1_200);

        assertThat(Run.person(uri, "", "copy", "--to", other, "--prefix", "n").err())
                .containsPattern("\r[^\n]* \\d+ so far\r[^\n]* 1200 so far\n");
        createLongs("n", 1_200);
        Run again = counters("copy", "--to", other, "--prefix", "n");

        assertThat(again.exit()).isEqualTo(10);
        assertThat(again.err()).contains("so far").doesNotContain("\r");
        assertThat(again.out().lines())
                .hasSize(1_003)
                .endsWith("and 200 more", "in the source: 1200, copied: 0, mismatches: 1200");
    }

    @Test
    void aTargetOutOfReachIsNamedAndNoPasswordIs() {
        try (DeadEnd closed = DeadEnd.closedPort()) {
            String login = "etcd://me:hunter2@" + closed.address();
            List<Run> runs = List.of(
                    counters("copy", "--to", login, "--store-timeout", "1s").fails(7, closed.address()),
                    counters("copy", "--to", login, "--store", login + "?prefix=/a/", "--replace")
                            .fails(4, closed.address()),
                    counters("copy", "--to", "etcd://me:1/hunter2@" + closed.address())
                            .fails(2, "TO_COUNTERS_PASSWORD"),
                    counters("copy", "--too", login).fails(2, "--too"),
                    counters("copy", login).fails(2, "etcd"));

            assertThat(runs).allSatisfy(run -> assertThat(run.err()).doesNotContain("hunter2"));
        }
    }

    @Test
    void eachSideHasItsOwnPasswordFromTheEnvironment() throws Exception {
        try (EtcdCluster etcd = EtcdCluster.start()) {
            etcd.enableAuth("hunter2");
            Map<String, String> toEtcd = Map.of(
                    "COUNTERS_URI",
                    uri,
                    "COUNTERS_TIMEOUT",
                    "60s",
                    "TO_COUNTERS_URI",
                    etcd.uri(),
                    "TO_COUNTERS_USER",
                    "root",
                    "TO_COUNTERS_PASSWORD_FILE",
                    Files.writeString(folder.resolve("secret"), "hunter2\r\n").toString());
            Map<String, String> fromEtcd = Map.of(
                    "COUNTERS_URI", etcd.uri(),
                    "COUNTERS_TIMEOUT", "60s",
                    "COUNTERS_USER", "root",
                    "COUNTERS_PASSWORD", "hunter2");

            Run there = Run.of(toEtcd, false, new byte[0], "copy").prints(ALL_SIX);
            // SQLite would refuse the option password, had it been handed on.
            Run back =
                    ChildCommand.run(List.of(), fromEtcd, "copy", "--to", other).prints(ALL_SIX);

            assertThat(there.err() + back.err()).doesNotContain("hunter2");
            assertHasEveryKind(other, "default");
        }
    }
}
