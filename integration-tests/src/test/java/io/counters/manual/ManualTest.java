package io.counters.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    private static final String IMPORTS = Stream.of(
                    "io.counters.*",
                    "io.counters.aerospike.*",
                    "io.counters.core.*",
                    "io.counters.datastore.*",
                    "io.counters.etcd.*",
                    "io.counters.hbase.*",
                    "io.counters.postgresql.*",
                    "io.counters.redis.*",
                    "io.counters.spi.*",
                    "io.counters.sqlite.*",
                    "io.counters.support.*",
                    "io.counters.tck.*",
                    "java.io.IOException",
                    "java.sql.Connection",
                    "java.time.*",
                    "java.util.*",
                    "java.util.concurrent.*",
                    "java.util.function.*",
                    "com.google.cloud.datastore.Transaction",
                    "com.sun.net.httpserver.Filter",
                    "com.sun.net.httpserver.HttpExchange",
                    "org.apache.hadoop.hbase.TableName")
            .map(name -> "import " + name + ";")
            .collect(joining());

    /** What the snippets take for granted. */
    private static final String GIVEN = """
            Counters counters;
            String customerId, paymentId, requestId;
            long oldValue, lastOldId;
            io.micrometer.core.instrument.MeterRegistry registry;
            javax.sql.DataSource dataSource;
            redis.clients.jedis.UnifiedJedis jedis;
            io.etcd.jetcd.Client etcdClient;
            com.aerospike.client.IAerospikeClient aerospikeClient;
            org.apache.hadoop.hbase.client.AsyncConnection asyncConnection;
            com.google.cloud.datastore.Datastore datastore;
            com.google.cloud.datastore.Entity order;
            DatastoreStore store;
            CellRecord stored;
            Change change;
            Map<String, Mark> storedMarks;
            abstract boolean compareAndSwap(CellRecord old, CellRecord next, List<Mark> marks);
            static class AcmeStore { static native Store connect(String address); }
            static class AcmeClient {
                static native CompletableFuture<AcmeClient> connectAsync();
                native CompletableFuture<String> send(String request);
                native void close();
            }
            """;

    @TempDir
    Path classes;

    @Test
    void everyJavaSnippetCompiles() throws IOException {
        List<JavaFileObject> snippets = new ArrayList<>();
        for (String page : Manual.pages()) {
            for (String block : Manual.blocks(page, "java")) {
                snippets.add(source(page.replaceAll("\\W", "_") + snippets.size(), block));
            }
        }

        assertThat(snippets).isNotEmpty();
        assertThat(errors(snippets)).isEmpty();
    }

    @Test
    void aSnippetThatCallsAMissingMethodDoesNotCompile() {
        assertThat(errors(List.of(source("Wrong", "counters.atomicLong(\"n\").incrementAndGet();"))))
                .singleElement()
                .asString()
                .contains("incrementAndGet");
    }

    @Test
    void everyLinkWithinTheManualLeadsSomewhere() throws IOException {
        Pattern links = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");
        for (String page : Manual.pages()) {
            Path file = Manual.ROOT.resolve(page);
            for (MatchResult link :
                    links.matcher(Files.readString(file)).results().toList()) {
                Path target = link.group(1).isEmpty() ? file : file.resolveSibling(link.group(1));
                assertThat(target).as("a link in %s", page).exists();
                if (!link.group(2).isEmpty()) {
                    assertThat(anchors(target)).as("a link in %s", page).contains(link.group(2));
                }
            }
        }
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", ""))
                .map(heading -> heading.replace(' ', '-'))
                .toList();
    }

    private List<String> errors(List<JavaFileObject> sources) {
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        var options = List.of("-proc:none", "-nowarn", "-d", classes.toString());
        ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, diagnostics, options, null, sources)
                .call();
        return diagnostics.getDiagnostics().stream().map(Object::toString).toList();
    }

    private static JavaFileObject source(String name, String block) {
        String member = block.startsWith("class ") ? block : "void run() throws Exception {\n" + block + "}";
        return new SimpleJavaFileObject(URI.create("manual:///" + name + ".java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return IMPORTS + "abstract class " + name + " {" + GIVEN + member + "}";
            }
        };
    }
}
