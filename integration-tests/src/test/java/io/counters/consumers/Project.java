package io.counters.consumers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.manual.Manual;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A user's Maven project, made from the README's blocks. It sees only the installed artifacts. */
final class Project {
    static final String IMPORTS = """
            package example;
            import io.counters.*;
            import io.counters.core.DistributedCounters;
            import java.util.OptionalLong;
            import java.util.concurrent.TimeUnit;
            """;
    static final String README_STORE = "DistributedCounters.open(\"sqlite:counters.db\")";
    static final String README_OUTPUT = ", 497 seats left, done: true";

    record Run(int exitCode, String output) {}

    private final Path folder;
    private String pom = Files.readString(Path.of("src/test/resources/consumers/pom.xml"));

    /** Its main class runs the README's example on each URI that it is given. */
    Project(Path folder, String... artifacts) throws IOException {
        this.folder = folder;
        String dependencies = Stream.of(artifacts)
                .map(artifact -> "<artifactId>" + artifact + "</artifactId>")
                .collect(joining("</dependency><dependency><groupId>io.counters</groupId>"));
        edit("<!-- DEPENDENCIES -->", Manual.blocks("README.md", "xml").get(0));
        edit("<artifactId>backend-sqlite</artifactId>", dependencies);
        write(
                "example/Main.java",
                IMPORTS + "public class Main { public static void main(String[] uris) throws Exception {"
                        + "for (String uri : uris)\n"
                        + example().replace(README_STORE, "DistributedCounters.open(uri)") + "}}");
    }

    static String example() throws IOException {
        String example = Manual.blocks("README.md", "java").get(0);
        assertThat(example).contains(README_STORE);
        return example;
    }

    /** Replaces the last occurrence of the text in the POM. */
    void edit(String text, String replacement) {
        int at = pom.lastIndexOf(text);
        assertThat(at).as("the place of %s", text).isNotNegative();
        pom = pom.substring(0, at) + replacement + pom.substring(at + text.length());
    }

    void write(String source, String text) throws IOException {
        Path file = folder.resolve("src/main/java").resolve(source);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    /** Builds target/app.jar, and returns the jars that it depends on. */
    List<String> build() throws Exception {
        Files.writeString(folder.resolve("pom.xml"), pom);
        Run build = run(List.of("mvn", "-B", "-q", "package", "dependency:build-classpath"));
        assertThat(build.exitCode()).as(build.output()).isZero();
        return List.of(Files.readString(folder.resolve("target/classpath")).split(File.pathSeparator, -1));
    }

    static String path(List<String> jars) {
        return Stream.concat(Stream.of("target/app.jar"), jars.stream()).collect(joining(File.pathSeparator));
    }

    Run java(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
        return run(command);
    }

    private Run run(List<String> command) throws Exception {
        Path log = Files.createTempFile(folder, "output", ".log");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = process.waitFor(10, TimeUnit.MINUTES);
            String output = new String(Files.readAllBytes(log), UTF_8);
            assertThat(ended).as("ended by itself, after %s", output).isTrue();
            return new Run(process.exitValue(), output);
        } finally {
            process.destroyForcibly();
        }
    }
}
