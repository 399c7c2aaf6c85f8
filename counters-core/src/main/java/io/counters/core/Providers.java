package io.counters.core;

import io.counters.core.call.Text;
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
            "etcd", "backend-etcd",
            "aerospike", "backend-aerospike",
            "hbase", "backend-hbase",
            "datastore", "backend-datastore");

    private Providers() {}

    /** {@code options} take the place of the URI's own. */
    static Store store(StoreUri typed, Map<String, String> options) {
        StoreProvider provider = find(StoreProvider.class, StoreProvider::scheme, typed.scheme(), ARTIFACTS);
        Set<String> known = new TreeSet<>(provider.options());
        if (known.contains(PASSWORD)) {
            known.add(PASSWORD_FILE);
        }
        // What looks like an option may be the tail of a password with an unescaped & or ? in it.
        boolean mayBeSecret = typed.option(PASSWORD).isPresent()
                || typed.optionNames().stream()
                        .anyMatch(name -> (name + typed.option(name).orElse("")).contains("@"));
        for (String name : typed.optionNames()) {
            check(name, known, typed, mayBeSecret ? "in the URI" : Text.quoted(name));
        }
        StoreUri uri = typed;
        for (Map.Entry<String, String> option : options.entrySet()) {
            check(option.getKey(), known, typed, Text.quoted(option.getKey()));
            uri = uri.withOption(option.getKey(), option.getValue());
        }
        Optional<String> file = uri.option(PASSWORD_FILE);
        if (file.isPresent() && uri.option(PASSWORD).isPresent()) {
            throw new IllegalArgumentException("Both password and password-file are set; keep one");
        }
        return provider.open(file.isPresent() ? uri.withOption(PASSWORD, readPassword(file.get())) : uri);
    }

    private static void check(String name, Set<String> known, StoreUri uri, String shownAs) {
        if (!known.contains(name)) {
            throw new IllegalArgumentException("Unknown option " + shownAs + ": " + uri.scheme() + " takes "
                    + (known.isEmpty() ? "none" : String.join(", ", known))
                    + ". Options come from the URI, from the builder and from COUNTERS_ variables");
        }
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
        return find(CacheProvider.class, CacheProvider::scheme, uri.scheme(), Map.of("memcached", "cache-memcached"))
                .open(uri);
    }

    private static <P> P find(
            Class<P> type, Function<P, String> schemeOf, String scheme, Map<String, String> artifacts) {
        Map<String, P> found = new TreeMap<>();
        // A pool's thread may have a context class loader that does not see the application's jars.
        ServiceLoader.load(type).forEach(provider -> found.putIfAbsent(schemeOf.apply(provider), provider));
        ServiceLoader.load(type, Providers.class.getClassLoader())
                .forEach(provider -> found.putIfAbsent(schemeOf.apply(provider), provider));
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
