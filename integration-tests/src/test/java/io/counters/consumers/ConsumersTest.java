package io.counters.consumers;

import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import io.counters.consumers.LowestVersions.Dependency;
import io.counters.servers.PostgresqlServer;
import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@EnabledIfSystemProperty(
        named = "consumers.repository",
        matches = ".+",
        disabledReason = "It needs the installed artifacts: run bin/consumers")
@Execution(ExecutionMode.CONCURRENT)
class ConsumersTest {
    /** The first release of each line, and the latest. */
    private static final List<String> SPRING_BOOT = List.of("3.5.0", "4.0.0", "4.2.0");

    private static final String LATEST_SPRING_BOOT = SPRING_BOOT.get(SPRING_BOOT.size() - 1);

    private static final Map<String, String> CLIENTS = Map.of(
            "backend-sqlite", "sqlite-jdbc",
            "backend-postgresql", "/org/postgresql/",
            "backend-redis", "/redis/clients/jedis/",
            "backend-etcd", "jetcd-core",
            "backend-aerospike", "aerospike-client",
            "backend-hbase", "/org/apache/hbase/",
            "backend-datastore", "google-cloud-datastore",
            "cache-memcached", "xmemcached");
    private static final String SHADE = """
            <plugin>
              <artifactId>maven-shade-plugin</artifactId>
              <version>3.6.2</version>
              <executions><execution><goals><goal>shade</goal></goals></execution></executions>
              <configuration><transformers>%s</transformers></configuration>
            </plugin>
            """;
    private static final String MERGE_SERVICES =
            "<transformer implementation='org.apache.maven.plugins.shade.resource.ServicesResourceTransformer'/>";
    private static final String BOOT_PARENT = """
            <parent>
              <groupId>org.springframework.boot</groupId>
              <artifactId>spring-boot-starter-parent</artifactId>
              <version>%s</version>
              <relativePath/>
            </parent>
            """;
    private static final String BOOT_PLUGIN = """
            <plugin>
              <groupId>org.springframework.boot</groupId>
              <artifactId>spring-boot-maven-plugin</artifactId>
              <configuration><mainClass>example.Application</mainClass></configuration>
            </plugin>
            """;

    private static final Map<String, Project> PROJECTS = new LinkedHashMap<>();

    @TempDir
    static Path folder;

    @BeforeAll
    static void buildProjects() throws Exception {
        for (String artifact : Backend.artifacts()) {
            project(artifact, List.of(artifact))
                    .add("Container")
                    .add("WebApplication")
                    .write("module-info.java", "module example { requires io.counters.core; }");
            Project lowest = project(artifact + "-lowest", List.of(artifact));
            LowestVersions.of(artifact).forEach(row -> lowest.manage(row.group(), row.artifact(), row.version()));
            if (CLIENTS.containsKey(artifact)) {
                for (String version : SPRING_BOOT) {
                    bootProject(artifact + "-boot-" + version, version, artifact);
                }
            }
        }
        project("all", Backend.artifacts());
        PROJECTS.get("backend-etcd-lowest").add("OwnEtcdClient");
        bootProject("data-source", LATEST_SPRING_BOOT, "backend-postgresql")
                .depend("org.springframework.boot", "spring-boot-starter-flyway")
                .depend("org.flywaydb", "flyway-database-postgresql")
                .add("CountsItsStart");
        project("merged", List.of("backend-sqlite", "backend-postgresql", "backend-redis", "backend-etcd"))
                .edit("<!-- PLUGIN -->", SHADE.formatted(MERGE_SERVICES));
        project("unmerged", List.of("backend-sqlite", "backend-etcd")).edit("<!-- PLUGIN -->", SHADE.formatted(""));
        Project.build(folder, List.copyOf(PROJECTS.values()));
    }

    @AfterAll
    static void stopServers() {
        Backend.stopServers();
    }

    @ParameterizedTest
    @EnumSource
    void oneBackendRunsTheExampleAndBringsNoOtherClient(Backend backend) throws Exception {
        Project project = PROJECTS.get(backend.artifact);
        String jars = Project.path(project.jars());

        CLIENTS.forEach((artifact, client) ->
                assertThat(jars.contains(client)).as(client).isEqualTo(artifact.equals(backend.artifact)));
        assertRunsOnTheClassPath(project, backend);
    }

    @ParameterizedTest
    @EnumSource(
            mode = EXCLUDE,
            names = {"MEMORY", "ETCD_TLS"})
    void oneBackendRunsTheExampleOnTheModulePath(Backend backend) throws Exception {
        Project project = PROJECTS.get(backend.artifact);
        // As the manual says, the jars of a client that is not made of modules stay on the class path.
        boolean clientIsModular = List.of(Backend.SQLITE, Backend.POSTGRESQL, Backend.REDIS, Backend.AEROSPIKE)
                .contains(backend);
        Map<Boolean, List<String>> onModulePath = project.jars().stream()
                .collect(partitioningBy(jar -> (clientIsModular && !jar.contains("luaj"))
                        || jar.equals(Project.JAR)
                        || jar.matches(".*/(io/counters|jspecify|failsafe|caffeine|micrometer|slf4j-api)/.*")));

        assertRan(project.java(
                backend.variables(),
                "-p",
                Project.path(onModulePath.get(true)),
                "-cp",
                Project.path(onModulePath.get(false)),
                "-m",
                "example/example.Main"));
    }

    @ParameterizedTest
    @EnumSource(
            mode = EXCLUDE,
            names = {"MEMORY", "ETCD_TLS"})
    void eachBackendWorksWithAllOnOneClassPath(Backend backend) throws Exception {
        assertRunsOnTheClassPath(PROJECTS.get("all"), backend);
    }

    @ParameterizedTest
    @EnumSource
    void eachBackendWorksWithTheLowestVersions(Backend backend) throws Exception {
        assertRunsOnTheClassPath(PROJECTS.get(backend.artifact + "-lowest"), backend);
    }

    /** Unlike the backend's own connection, jetcd's client is tied to one line of Netty. */
    @Test
    void anApplicationsOwnEtcdClientWorksWithTheLowestVersions() throws Exception {
        Project project = PROJECTS.get("backend-etcd-lowest");

        assertRan(project.java(Backend.ETCD.variables(), "-cp", Project.path(project.jars()), "example.OwnEtcdClient"));
    }

    @Test
    void theLowestSpringBootThatRunsIsThatInTheManual() throws Exception {
        assertThat(LowestVersions.of("counters-spring-boot-starter"))
                .contains(new Dependency("org.springframework.boot", "spring-boot", SPRING_BOOT.get(0)));
    }

    @ParameterizedTest
    @MethodSource("io.counters.consumers.Backend#artifacts")
    void theLowestVersionsThatRunAreThoseInTheManual(String artifact) throws Exception {
        List<String> jars = PROJECTS.get(artifact + "-lowest").jars();
        for (Dependency row : LowestVersions.of(artifact)) {
            // From Java 24 on, the manual has that client replaced.
            if (Runtime.version().feature() < 24 || !row.artifact().equals("hbase-shaded-client")) {
                assertThat(jars.stream().filter(row::covers))
                        .as("%s", row)
                        .isNotEmpty()
                        .allSatisfy(jar -> assertThat(jar).contains("/" + row.version() + "/"));
            }
        }
    }

    /** A run links only the calls that it makes, and few of those are on the paths of failure. */
    @ParameterizedTest
    @MethodSource("io.counters.consumers.Backend#artifacts")
    void theSourcesCompileAgainstTheLowestVersions(String artifact, @TempDir Path classes) throws Exception {
        String jars = Project.path(PROJECTS.get(artifact + "-lowest").jars());
        var arguments = new ArrayList<>(
                List.of("-proc:none", "-nowarn", "-encoding", "UTF-8", "-d", classes.toString(), "-cp", jars));
        try (Stream<Path> files = Files.walk(Path.of("..", artifact, "src/main/java/io"))) {
            files.filter(Files::isRegularFile).forEach(file -> arguments.add(file.toString()));
        }
        var errors = new ByteArrayOutputStream();

        int exitCode = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(String[]::new));

        assertThat(exitCode).as(errors.toString(Charset.defaultCharset())).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRESQL", "REDIS", "ETCD"})
    void aShadedJarWithMergedServiceFilesOpensEachOfItsBackends(Backend backend) throws Exception {
        assertRan(PROJECTS.get("merged").java(backend.variables(), "-cp", Project.JAR, "example.Main"));
    }

    @Test
    void aShadedJarWithUnmergedServiceFilesSaysWhatItFoundAndTheFix() throws Exception {
        Command run = PROJECTS.get("unmerged")
                .java(Map.of("COUNTERS_URI", "etcd://127.0.0.1:1"), "-cp", Project.JAR, "example.Main");

        assertThat(run.exitCode()).isNotZero();
        assertThat(run.output()).contains("No provider for the scheme", "found sqlite", "ServicesResourceTransformer");
    }

    /** Only real environment variables name the store, and etcd answers only if those for TLS were read. */
    @ParameterizedTest
    @MethodSource("bootVersionsAndBackends")
    void aSpringBootJarRunsTheExampleAndShowsItsHealthAndMeters(String version, Backend backend) throws Exception {
        assertRunsOnSpringBoot(PROJECTS.get(backend.artifact + "-boot-" + version), version, backend.variables());
    }

    /** The starter's own tests do this on Spring Boot 3, whose classes for it moved to other jars in 4. */
    @Test
    void aSpringBootJarCountsInItsOwnDataSourceOnceFlywayHasRun() throws Exception {
        var variables = new HashMap<>(Backend.POSTGRESQL.variables());
        PostgresqlServer server = Backend.POSTGRESQL_SERVER.get();
        server.sql("CREATE DATABASE shop");
        variables.remove("COUNTERS_URI");
        variables.put("COUNTERS_USE_DATA_SOURCE", "true");
        variables.put("SPRING_DATASOURCE_URL", server.jdbcUrl().replace("/postgres?", "/shop?"));

        Command run = assertRunsOnSpringBoot(PROJECTS.get("data-source"), LATEST_SPRING_BOOT, variables);

        assertThat(run.output()).contains("flyway_schema_history");
    }

    private static Command assertRunsOnSpringBoot(Project project, String version, Map<String, String> variables)
            throws Exception {
        Command run = project.java(
                variables,
                "-jar",
                Project.JAR,
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--management.endpoints.web.exposure.include=health,prometheus",
                "--management.endpoint.health.show-components=always",
                "--management.endpoint.health.status.http-mapping.down=200");

        assertRan(run);
        assertThat(run.output())
                .contains("(v" + version + ")", "counters_store_requests_seconds_count{")
                .contains("health while open: {\"status\":\"UP\"}", "health once closed: {\"status\":\"DOWN\"}")
                .containsPattern("counters_calls_seconds_count\\{.*\"success\",primitive=\"atomic_long\".*} 101");
        return run;
    }

    static Stream<Arguments> bootVersionsAndBackends() {
        return SPRING_BOOT.stream()
                .flatMap(version -> Stream.of(Backend.values())
                        .filter(backend -> backend != Backend.MEMORY && backend != Backend.ETCD)
                        .map(backend -> Arguments.of(version, backend)));
    }

    /** Micrometer stays in the container, so that its registry outlives the application. */
    @ParameterizedTest
    @EnumSource(names = {"MEMORY", "REDIS", "ETCD", "AEROSPIKE", "DATASTORE", "MEMCACHED"})
    void aWebApplicationThatBringsTheStoresClientIsUnloaded(Backend backend) throws Exception {
        assertUnloaded(backend, 1, jar -> jar.matches(".*/(micrometer|HdrHistogram|LatencyUtils|slf4j-api)/.*"));
    }

    /** As the manual says, these clients may keep the deployment that used them first. */
    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRESQL", "ETCD", "HBASE"})
    void aRedeployedWebApplicationIsUnloadedIfTheStoresClientIsInTheContainer(Backend backend) throws Exception {
        assertUnloaded(backend, 2, jar -> !jar.equals(Project.JAR) && !jar.contains("/io/counters/"));
    }

    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "ETCD_TLS")
    void aWebApplicationIsUnloadedIfTheLibraryIsInTheContainer(Backend backend) throws Exception {
        boolean clientKeepsTheFirst = backend == Backend.SQLITE || backend == Backend.HBASE;

        assertUnloaded(backend, clientKeepsTheFirst ? 2 : 1, jar -> !jar.equals(Project.JAR));
    }

    private static void assertUnloaded(Backend backend, int deployment, Predicate<String> inContainer)
            throws Exception {
        Project project = PROJECTS.get(backend.artifact);
        Map<Boolean, List<String>> shared = project.jars().stream().collect(partitioningBy(inContainer));

        Command run = project.java(
                backend.variables(),
                "-XX:SoftRefLRUPolicyMSPerMB=0",
                "-cp",
                Project.JAR,
                "example.Container",
                Project.path(shared.get(true)),
                Project.path(shared.get(false)),
                String.valueOf(deployment));

        assertRan(run);
        assertThat(run.output()).contains("class loader released: true");
    }

    private static Project project(String name, List<String> artifacts) throws Exception {
        var project = new Project(folder.resolve(name), artifacts);
        PROJECTS.put(name, project);
        return project;
    }

    private static Project bootProject(String name, String version, String artifact) throws Exception {
        String web = version.startsWith("3.") ? "spring-boot-starter-web" : "spring-boot-starter-webmvc";
        return project(name, List.of(artifact, "counters-spring-boot-starter"))
                .edit("<!-- PARENT -->", BOOT_PARENT.formatted(version))
                .edit("<!-- PLUGIN -->", BOOT_PLUGIN)
                .depend("org.springframework.boot", web)
                .depend("org.springframework.boot", "spring-boot-starter-actuator")
                .depend("io.micrometer", "micrometer-registry-prometheus")
                .add("Application");
    }

    private static void assertRunsOnTheClassPath(Project project, Backend backend) throws Exception {
        assertRan(project.java(backend.variables(), "-cp", Project.path(project.jars()), "example.Main"));
    }

    private static void assertRan(Command run) {
        assertThat(run.exitCode()).as(run.output()).isZero();
        assertThat(run.output()).contains("tour: 50 7 [total]", "order 1, 497 seats left, done: true");
    }
}
