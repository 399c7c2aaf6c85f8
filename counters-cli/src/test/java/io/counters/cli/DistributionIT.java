package io.counters.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.counters.servers.AerospikeCluster;
import io.counters.servers.DatastoreEmulator;
import io.counters.servers.EtcdCluster;
import io.counters.servers.HBaseCluster;
import io.counters.servers.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The unpacked archive, run from another folder on the build's own Java, or on that in -Dcounters.java.home. */
@Timeout(600)
class DistributionIT {
    @TempDir
    static Path installed;

    @TempDir
    Path folder;

    @BeforeAll
    static void unpack() throws Exception {
        String archive = System.getProperty("counters.archive");
        assumeTrue(archive != null, "The archive is tested by mvn verify, after it is packaged");
        Path home = Files.createDirectory(installed.resolve("my tools"));
        var tar = new ProcessBuilder("tar", "-C", home.toString(), "--strip-components=1", "-xf", archive);
        assertThat(tar.start().waitFor()).isZero();
        Files.createSymbolicLink(installed.resolve("counters"), home.resolve("bin/counters"));
    }

    static Stream<Named<Supplier<Server>>> servers() {
        return Stream.of(
                Named.of("etcd", EtcdCluster::start),
                Named.of("Aerospike", AerospikeCluster::start),
                Named.of("HBase", HBaseCluster::start),
                Named.of("Datastore", DatastoreEmulator::optimistic));
    }

    @Test
    void withNoStoreGivenItUsesAFileInTheWorkingDirectoryAndSaysSo() throws Exception {
        assertThat(counters("add", "a b", "2").prints("2").err())
                .contains("sqlite:" + folder.toRealPath().resolve("counters.db"))
                .hasLineCount(1);
        counters("list", "--json").prints("{\"kind\":\"long\",\"name\":\"a b\",\"value\":2}");
        assertThat(counters("--version").out()).matches("counters \\d+\\.\\d+\\.\\d+\\S*\n");
    }

    @Test
    void theDemoIsRightOnATemporaryFile() throws Exception {
        assertDemoIsRight();
        assertThat(folder.toFile().list()).containsExactly("input");
    }

    @ParameterizedTest
    @MethodSource("servers")
    void theDemoIsRightAndLeavesOnlyWhatWasThere(Supplier<Server> start) throws Exception {
        try (Server server = start.get()) {
            String store = "--store=" + server.uri();
            assertThat(counters(store, "add", "orders", "2", "-q").prints("2").err())
                    .isEmpty();
            assertDemoIsRight(store);
            counters(store, "list", "--json").prints("{\"kind\":\"long\",\"name\":\"orders\",\"value\":2}");
        }
    }

    private void assertDemoIsRight(String... options) throws Exception {
        Path deep = Files.createDirectories(folder.resolve("input/" + "a b ".repeat(50)));
        for (int i = 0; i < 40; i++) {
            Files.writeString((i % 2 == 0 ? deep : deep.getParent()).resolve(i + "\n.txt"), "line\n".repeat(i));
        }
        Run demo = counters(Stream.concat(Stream.of("demo", "input", "--json"), Stream.of(options))
                .toArray(String[]::new));

        JsonObject result = JsonParser.parseString(demo.lines().get(0)).getAsJsonObject();
        // The victim had finished five of its ten files, and perhaps the sixth. The first reporter's came again too.
        assertThat(result.remove("finishedTwice").getAsInt()).isBetween(5, 7);
        assertThat(result).isEqualTo(JsonParser.parseString("""
                {"files": 40, "failed": 0, "reportsBegun": 2, "reportsWritten": 1, "distributedTotal": 780,
                 "directCount": 780}"""));
        assertThat(demo.err()).contains("Killed worker 1", "100%").doesNotContain("WARNING", "SLF4J");
    }

    private Run counters(String... arguments) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(installed.resolve("counters").toString()));
        command.addAll(List.of(arguments));
        Path out = installed.resolve("out");
        Path err = installed.resolve("err");
        var builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("COUNTERS_") || name.startsWith("JAVA_"));
        builder.environment()
                .put("JAVA_HOME", System.getProperty("counters.java.home", System.getProperty("java.home")));
        builder.environment().put("COUNTERS_TIMEOUT", "60s");
        builder.environment().put("NO_GCE_CHECK", "true");
        Process process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        try {
            return new Run(process.waitFor(), Files.readString(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
        }
    }
}
