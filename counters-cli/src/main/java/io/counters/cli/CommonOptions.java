package io.counters.cli;

import static picocli.CommandLine.ScopeType.INHERIT;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command. They may stand before or after it. */
final class CommonOptions {
    @Option(
            names = "--store",
            paramLabel = "URI",
            scope = INHERIT,
            order = 101,
            description = {
                "sqlite:PATH, [jdbc:]postgresql://HOST:PORT/DATABASE,",
                "redis://HOST:PORT, rediss://HOST:PORT,",
                "etcd://HOST:PORT, hbase://HOST:PORT,",
                "aerospike://HOST:PORT/NAMESPACE or",
                "datastore://PROJECT. Default: COUNTERS_URI,",
                "else " + Invocation.DEFAULT_STORE + "."
            })
    @Nullable
    String store;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            scope = INHERIT,
            order = 102,
            description = "The application's namespace. Default: COUNTERS_NAMESPACE, else 'default'.")
    @Nullable
    String namespace;

    @Option(
            names = "--site",
            paramLabel = "NAME",
            scope = INHERIT,
            order = 103,
            description =
                    "The site to act as: whose latches to use, and whose counters to sweep. Default: COUNTERS_SITE, else 'default'.")
    @Nullable
    String site;

    @Option(
            names = "--store-timeout",
            paramLabel = "TIME",
            scope = INHERIT,
            order = 104,
            description = "The limit on each call to the store. Default: COUNTERS_TIMEOUT, else 10s.")
    @Nullable
    Duration timeout;

    @Option(names = "--json", scope = INHERIT, order = 105, description = "Print one JSON object per line.")
    boolean json;

    @Option(
            names = {"-q", "--quiet"},
            scope = INHERIT,
            order = 106,
            description = "Print only results and errors.")
    boolean quiet;

    @Option(
            names = {"-y", "--yes"},
            scope = INHERIT,
            order = 107,
            description = "Do not ask for confirmation.")
    boolean yes;

    @Option(
            names = {"-h", "--help"},
            scope = INHERIT,
            order = 108,
            usageHelp = true,
            description = "Show this help.")
    boolean help;
}
