package io.counters.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.bench.clients.Backend;
import io.counters.bench.load.Shape;
import io.counters.bench.parts.Part;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchTest {
    @TempDir
    Path root;

    @Test
    void partsShareASessionUnlessTheyNeedAnotherHeapOrNetwork() {
        assertThat(Session.plan(
                        Set.of(Part.NETWORK, Part.MILLION, Part.SUMS, Part.TABLE),
                        Set.of(Backend.SQLITE, Backend.ETCD)))
                .containsExactly(
                        new Session(Backend.ETCD, Part.Setting.DIRECT, List.of(Part.TABLE, Part.SUMS)),
                        new Session(Backend.ETCD, Part.Setting.DELAYED, List.of(Part.NETWORK)),
                        new Session(Backend.SQLITE, Part.Setting.DIRECT, List.of(Part.TABLE, Part.SUMS)),
                        new Session(Backend.SQLITE, Part.Setting.SMALL_HEAP, List.of(Part.MILLION)));
    }

    @Test
    void aPartAloneStartsOnlyTheStoresThatItRunsOn() {
        assertThat(Session.plan(Set.of(Part.ASYNC), Set.of(Backend.values())))
                .containsExactly(new Session(Backend.ETCD, Part.Setting.DIRECT, List.of(Part.ASYNC)));
    }

    @Test
    void namesAreTakenInAnyCaseAndWithSpaces() {
        var parsed = new Bench(root)
                .commandLine()
                .parseArgs("--stores", "hbase , ETCD,redis-in-memory", "--shapes", "1X64,Spread");

        assertThat(parsed.<Set<Backend>>matchedOptionValue("--stores", null))
                .containsOnly(Backend.HBASE, Backend.ETCD, Backend.REDIS_IN_MEMORY);
        assertThat(parsed.<Set<Shape>>matchedOptionValue("--shapes", null)).containsOnly(Shape.THREADS, Shape.SPREAD);
    }

    @ParameterizedTest
    @CsvSource({
        "--parts async --stores sqlite, None of [async] runs on",
        "--rounds 0, must be above 0",
        "--scale 0.1 --write, --write cannot go with --scale",
        "--shapes 2x2, 1x64"
    })
    void optionsThatMakeNoSenseAreRefused(String arguments, String message) {
        var errors = new StringWriter();

        int status =
                new Bench(root).commandLine().setErr(new PrintWriter(errors)).execute(arguments.split(" "));

        assertThat(status).isEqualTo(2);
        assertThat(errors.toString()).contains(message);
    }
}
