package io.counters.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.manual.Manual;
import io.counters.servers.AerospikeCluster;
import io.counters.servers.DatastoreEmulator;
import io.counters.servers.EtcdCluster;
import io.counters.servers.HBaseCluster;
import io.counters.servers.Server;
import io.counters.servers.SharedServer;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

@EnabledIfSystemProperty(
        named = "consumers",
        matches = "true",
        disabledReason = "It needs the installed artifacts: run bin/consumers")
class ConsumersTest {
    private static final List<String> STORES = List.of("sqlite", "etcd", "aerospike", "hbase", "datastore");
    private static final Map<String, String> CLIENTS = Map.of(
            "sqlite", "sqlite-jdbc",
            "etcd", "jetcd-core",
            "aerospike", "aerospike-client",
            "hbase", "/org/apache/hbase/",
            "datastore", "google-cloud-datastore");
    private static final Map<String, SharedServer<? extends Server>> SERVERS = Map.of(
            "etcd", SharedServer.of(EtcdCluster::start),
            "aerospike", SharedServer.of(AerospikeCluster::start),
            "hbase", SharedServer.of(HBaseCluster::start),
            "datastore", SharedServer.of(DatastoreEmulator::pessimistic));
    private static final String SHADE = """
            <plugin>
              <artifactId>maven-shade-plugin</artifactId>
              <version>3.6.2</version>
              <executions><execution><goals><goal>shade</goal></goals></execution></executions>
              <configuration><transformers>%s</transformers></configuration>
            </plugin>
            """;

    @TempDir
    Path folder;

    @AfterAll
    static void stopServers() {
        SERVERS.values().forEach(SharedServer::close);
    }

    @ParameterizedTest
    @FieldSource("STORES")
    void oneBackendRunsTheExampleAndBringsNoOtherClient(String store) throws Exception {
        String uri = uri(store);
        Project project = withBackends(List.of(store));
        List<String> jars = project.build();

        assertThat(STORES.stream().filter(each -> jars.stream().anyMatch(jar -> jar.contains(CLIENTS.get(each)))))
                .containsExactly(store);
        assertRan(1, project.java("-cp", Project.path(jars), "example.Main", uri));
    }

    @ParameterizedTest
    @FieldSource("STORES")
    void oneBackendRunsTheExampleOnTheModulePath(String store) throws Exception {
        String uri = uri(store);
        Project project = withBackends(List.of(store));
        project.write("module-info.java", "module example { requires io.counters.core; }");
        // As the manual says, the jars of a client that is not made of modules stay on the class path.
        boolean clientIsModular = store.equals("sqlite") || store.equals("aerospike");
        Map<Boolean, List<String>> onModulePath = project.build().stream()
                .collect(Collectors.partitioningBy(jar -> (clientIsModular && !jar.contains("luaj"))
                        || jar.matches(".*/(io/counters|jspecify|failsafe|caffeine|micrometer|slf4j-api)/.*")));

        assertRan(
                1,
                project.java(
                        "-p",
                        Project.path(onModulePath.get(true)),
                        "-cp",
                        String.join(File.pathSeparator, onModulePath.get(false)),
                        "-m",
                        "example/example.Main",
                        uri));
    }

    @ParameterizedTest
    @FieldSource("STORES")
    void eachBackendWorksWithAllFiveOnOneClassPath(String store) throws Exception {
        String uri = uri(store);
        Project project = withBackends(STORES);

        assertRan(1, project.java("-cp", Project.path(project.build()), "example.Main", uri));
    }

    @Test
    void aShadedJarWithMergedServiceFilesOpensBothBackends() throws Exception {
        String etcd = uri("etcd");
        Project project = shaded(
                "<transformer implementation='org.apache.maven.plugins.shade.resource.ServicesResourceTransformer'/>");

        assertRan(2, project.java("-cp", "target/app.jar", "example.Main", uri("sqlite"), etcd));
    }

    @Test
    void aShadedJarWithUnmergedServiceFilesSaysWhatItFoundAndTheFix() throws Exception {
        Project.Run run = shaded("").java("-cp", "target/app.jar", "example.Main", "etcd://127.0.0.1:1");

        assertThat(run.exitCode()).isNotZero();
        assertThat(run.output()).contains("No provider for the scheme", "found sqlite", "ServicesResourceTransformer");
    }

    @Test
    void aSpringBootJarShowsTheMetersToPrometheusAndItsHealth() throws Exception {
        Project project = new Project(folder, "backend-sqlite", "counters-spring-boot-starter");
        project.edit("<groupId>example</groupId>", """
                <parent>
                  <groupId>org.springframework.boot</groupId>
                  <artifactId>spring-boot-starter-parent</artifactId>
                  <version>4.2.0</version>
                </parent>
                <groupId>example</groupId>
                """);
        project.edit(
                "</dependencies>",
                dependency("org.springframework.boot", "spring-boot-starter-webmvc")
                        + dependency("org.springframework.boot", "spring-boot-starter-actuator")
                        + dependency("io.micrometer", "micrometer-registry-prometheus")
                        + "</dependencies>");
        project.edit(
                "<!-- PLUGIN -->",
                "<plugin><groupId>org.springframework.boot</groupId><artifactId>spring-boot-maven-plugin</artifactId></plugin>");
        project.write(
                "example/Main.java",
                Project.IMPORTS
                        + """
                @org.springframework.boot.autoconfigure.SpringBootApplication
                public class Main {
                    public static void main(String[] arguments) throws Exception {
                        try (var context = org.springframework.boot.SpringApplication.run(Main.class, arguments)) {
                            String port = context.getEnvironment().getProperty("local.server.port");
                            var actuator = java.net.URI.create("http://127.0.0.1:" + port + "/actuator/");
                            actuator.resolve("health").toURL().openStream().transferTo(System.out);
                            %s
                            actuator.resolve("prometheus").toURL().openStream().transferTo(System.out);
                        }
                    }
                }
                """.formatted(Project.example()
                                .replace(Project.README_STORE, "context.getBean(Counters.class)")));
        project.build();

        Project.Run run = project.java(
                "-jar",
                "target/app.jar",
                "--counters.uri=" + uri("sqlite"),
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--management.endpoints.web.exposure.include=health,prometheus",
                "--management.endpoint.health.show-components=always");

        assertRan(1, run);
        assertThat(run.output())
                .contains("\"counters\":{\"status\":\"UP\"}", "counters_store_requests_seconds_count{")
                .containsPattern("counters_calls_seconds_count\\{.*outcome=\"success\".*store=\"sqlite\"} 1");
    }

    private Project withBackends(List<String> stores) throws Exception {
        var project = new Project(
                folder, stores.stream().map(store -> "backend-" + store).toArray(String[]::new));
        if (stores.contains("hbase") && Runtime.version().feature() >= 24) {
            String swap = Manual.blocks("docs/stores/hbase.md", "xml").get(0);
            project.edit(
                    "<artifactId>backend-hbase</artifactId>",
                    swap.substring(swap.indexOf("<artifactId>"), swap.lastIndexOf("</dependency>")));
        }
        return project;
    }

    private Project shaded(String transformer) throws Exception {
        Project project = withBackends(List.of("sqlite", "etcd"));
        project.edit("<!-- PLUGIN -->", SHADE.formatted(transformer));
        project.build();
        return project;
    }

    private static String dependency(String group, String artifact) {
        return "<dependency><groupId>%s</groupId><artifactId>%s</artifactId></dependency>".formatted(group, artifact);
    }

    private static String uri(String store) {
        return store.equals("sqlite")
                ? "sqlite:counters.db"
                : SERVERS.get(store).get().uri();
    }

    private static void assertRan(int times, Project.Run run) {
        assertThat(run.exitCode()).as(run.output()).isZero();
        assertThat(run.output().lines().filter(line -> line.endsWith(Project.README_OUTPUT)))
                .as(run.output())
                .hasSize(times);
    }
}
