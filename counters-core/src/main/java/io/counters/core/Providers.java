package io.counters.core;

import io.counters.core.text.Text;
import io.counters.spi.Cache;
import io.counters.spi.CacheProvider;
import io.counters.spi.Store;
import io.counters.spi.StoreProvider;
import io.counters.spi.StoreUri;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** Turns URIs into stores and caches, through {@link ServiceLoader}. */
final class Providers {
    private static final String PASSWORD = "password";
    private static final String PASSWORD_FILE = "password-file";
    private static final Map<String, String> ARTIFACTS = Map.of(
            "memory", "counters-core",
            "sqlite", "backend-sqlite",
            "postgresql", "backend-postgresql",
            "redis", "backend-redis",
            "rediss", "backend-redis",
            "etcd", "backend-etcd",
            "aerospike", "backend-aerospike",
            "hbase", "backend-hbase",
            "datastore", "backend-datastore");
    private static final Set<String> SERVERS =
            Set.of("postgresql", "redis", "rediss", "etcd", "aerospike", "hbase", "datastore", "memcached");
    private static final String CUT_PASSWORD =
            "The URI has an @ after its host. If that ends a user and password, write"
                    + " / in them as %2F and ? as %3F, or give the password apart, as in COUNTERS_PASSWORD";

    private Providers() {}

    /** {@code options} take the place of the URI's own. */
    static Store store(StoreUri given, Map<String, String> options) {
        Map<String, StoreProvider> installed = installed(StoreProvider.class, StoreProvider::scheme);
        // An application's own provider of JDBC URLs, or of the other spelling, keeps them all.
        StoreUri typed = installed.containsKey(given.scheme()) ? given : respelt(given);
        checkPath(typed);
        StoreProvider provider = find(installed, typed.scheme(), ARTIFACTS);
        Set<String> known = new TreeSet<>(provider.options());
        if (known.contains(PASSWORD)) {
            known.add(PASSWORD_FILE);
        }
        // What looks like an option may be the tail of a password with an unescaped & or ? in it.
        boolean mayBeCut = typed.path().contains("@")
                || typed.optionNames().stream()
                        .anyMatch(name -> (name + typed.option(name).orElse("")).contains("@"));
        boolean mayBeSecret = mayBeCut || typed.option(PASSWORD).isPresent();
        for (String name : typed.optionNames()) {
            if (!known.contains(name)) {
                throw new IllegalArgumentException(unknown(mayBeSecret ? "in the URI" : Text.quoted(name), typed, known)
                        + (mayBeCut ? ". " + CUT_PASSWORD : ""));
            }
        }
        StoreUri uri = typed;
        for (Map.Entry<String, String> option : options.entrySet()) {
            if (!known.contains(option.getKey())) {
                throw new IllegalArgumentException(unknown(Text.quoted(option.getKey()), typed, known));
            }
            uri = uri.withOption(option.getKey(), option.getValue());
        }
        Optional<String> file = uri.option(PASSWORD_FILE);
        if (file.isPresent() && uri.option(PASSWORD).isPresent()) {
            throw new IllegalArgumentException("Both password and password-file are set; keep one");
        }
        return provider.open(file.isPresent() ? uri.withOption(PASSWORD, readPassword(file.get())) : uri);
    }

    /** Reads what people copy from their application's settings: {@code postgres:}, and JDBC URLs. */
    private static StoreUri respelt(StoreUri typed) {
        if (typed.scheme().equals("postgres")) {
            return withOptionsOf(typed, "postgresql://" + typed.authority() + typed.path());
        }
        return typed.scheme().equals("jdbc") && typed.path().matches("(?is)(sqlite|postgresql):.*")
                ? withOptionsOf(typed, typed.path())
                : typed;
    }

    private static StoreUri withOptionsOf(StoreUri typed, String address) {
        StoreUri uri = StoreUri.parse(address);
        for (String name : typed.optionNames()) {
            uri = uri.withOption(name, typed.option(name).orElseThrow());
        }
        return uri;
    }

    /** In {@code user:12/34@host} the password reads as a port and a path, both of which later messages would show. */
    private static void checkPath(StoreUri uri) {
        if (SERVERS.contains(uri.scheme())
                && uri.path().startsWith("/")
                && uri.path().contains("@")) {
            throw new IllegalArgumentException(CUT_PASSWORD);
        }
    }

    private static String unknown(String option, StoreUri uri, Set<String> known) {
        return "Unknown option " + option + ": " + uri.scheme() + " takes "
                + (known.isEmpty() ? "none" : String.join(", ", known))
                + ". Options come from the URI, from the builder and from COUNTERS_ variables";
    }

    private static String readPassword(String file) {
        try {
            // Editors and echo end the line; any other space may be part of the password.
            return Files.readString(Path.of(file.strip())).replaceFirst("[\r\n]+\\z", "");
        } catch (IOException e) {
            throw new IllegalArgumentException("Cannot read the password file " + Text.quoted(file) + ": " + e, e);
        }
    }

    static Cache cache(StoreUri uri) {
        checkPath(uri);
        Map<String, CacheProvider> installed = installed(CacheProvider.class, CacheProvider::scheme);
        return find(installed, uri.scheme(), Map.of("memcached", "cache-memcached"))
                .open(uri);
    }

    private static <P> Map<String, P> installed(Class<P> type, Function<P, String> schemeOf) {
        Map<String, P> found = new TreeMap<>();
        // A pool's thread may have a context class loader that does not see the application's jars.
        ServiceLoader.load(type).forEach(provider -> found.putIfAbsent(schemeOf.apply(provider), provider));
        ServiceLoader.load(type, Providers.class.getClassLoader())
                .forEach(provider -> found.putIfAbsent(schemeOf.apply(provider), provider));
        return found;
    }

    private static <P> P find(Map<String, P> found, String scheme, Map<String, String> artifacts) {
        P provider = found.get(scheme);
        if (provider != null) {
            return provider;
        }
        String artifact = artifacts.get(scheme);
        String fix = artifact == null
                ? "Check its spelling: the library has modules for "
                        + String.join(", ", new TreeSet<>(artifacts.keySet()))
                : "Add the dependency io.counters:" + artifact;
        throw new IllegalArgumentException("No provider for the scheme " + Text.quoted(scheme) + "; found "
                + (found.isEmpty() ? "none" : String.join(", ", found.keySet())) + ". " + fix
                + ". In a shaded jar, merge the META-INF/services files, as Maven's ServicesResourceTransformer does");
    }
}
