package io.counters.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real Prometheus, which scrapes one application on loopback and evaluates one file of rules, twice a second. */
public final class Prometheus extends Server {
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final String CONFIGURATION = """
            global: {scrape_interval: 500ms, evaluation_interval: 500ms}
            rule_files: [rules.yml]
            scrape_configs:
              - job_name: application
                static_configs: [{targets: ['TARGET']}]
            """;

    private final int applicationPort;
    private final Path rules;

    private Prometheus(int applicationPort, Path rules) {
        super("prometheus", 1);
        this.applicationPort = applicationPort;
        this.rules = rules;
    }

    /** Starts {@code prometheus} from the PATH, else aborts the test. Its first scrape comes some seconds later. */
    public static Prometheus start(int applicationPort, Path rules) {
        return start(() -> new Prometheus(applicationPort, rules));
    }

    /** Returns the answer to a request such as {@code /api/v1/query?query=up}, also if it reports an error. */
    public String get(String pathAndQuery) {
        try {
            var request =
                    (HttpURLConnection) URI.create(uri() + pathAndQuery).toURL().openConnection(Proxy.NO_PROXY);
            request.setReadTimeout(TIMEOUT_MILLIS);
            try (InputStream body =
                    request.getResponseCode() < 400 ? request.getInputStream() : request.getErrorStream()) {
                return new String(body.readAllBytes(), UTF_8);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    void launch() throws IOException {
        String program = Programs.require("prometheus", "prometheus");
        Files.copy(rules, folder.resolve("rules.yml"));
        Files.writeString(
                folder.resolve("prometheus.yml"), CONFIGURATION.replace("TARGET", Loopback.address(applicationPort)));
        // Left to itself it listens on every interface, and Debian's build uses the system's own files.
        spawn(
                "prometheus",
                List.of(
                        program,
                        "--web.listen-address=" + address(),
                        "--config.file=prometheus.yml",
                        "--storage.tsdb.path=data"));
    }

    @Override
    void awaitReady(int node) {
        awaitLog(node, "Server is ready to receive web requests");
    }

    @Override
    String uriAt(String addresses) {
        return "http://" + addresses;
    }
}
