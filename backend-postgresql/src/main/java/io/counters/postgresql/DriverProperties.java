package io.counters.postgresql;

import io.counters.postgresql.tls.PostgresqlSocketFactory;
import io.counters.spi.StoreUri;
import io.counters.support.TlsOptions;
import io.counters.support.UriOptions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.postgresql.PGProperty;

/** Turns a URI's options, in the spelling of the driver, of libpq or of this library, into the driver's properties. */
final class DriverProperties {
    private static final Map<String, String> ALIASES = Map.of(
            "application_name", "applicationname",
            "channel_binding", "channelbinding",
            "connect_timeout", "connecttimeout",
            "schema", "currentschema");

    /** They tune another client or the application's own statements, or choose among hosts where only one will do. */
    private static final List<String> IGNORED = List.of(
            "client_encoding",
            "fallback_application_name",
            "keepalives",
            "keepalives_count",
            "keepalives_idle",
            "keepalives_interval",
            "load_balance_hosts",
            "pgbouncer",
            "querytimeout",
            "sslsni",
            "stringtype",
            "target_session_attrs",
            "targetservertype",
            "tcp_user_timeout");

    private static final List<String> OWN =
            List.of("dbname", "host", "pool-size", "port", "tls", "tls-ca", "tls-cert", "tls-key", "tls-verify");

    private DriverProperties() {}

    static Set<String> optionNames() {
        Set<String> names = new HashSet<>(passedOn().keySet());
        names.addAll(IGNORED);
        names.addAll(OWN);
        return names;
    }

    static Properties of(StoreUri uri) {
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "ApplicationName", "counters",
                "targetServerType", "primary",
                "prepareThreshold", "1",
                "tcpKeepAlive", "true",
                "connectTimeout", "5",
                // For the login only: each request sets its own.
                "socketTimeout", "10"));
        passedOn()
                .forEach((option, property) -> UriOptions.nonEmpty(uri, option)
                        .ifPresent(value -> property.set(properties, checked(option, property, value))));
        secure(uri, properties);
        return properties;
    }

    private static Map<String, PGProperty> passedOn() {
        Map<String, PGProperty> byOption = new HashMap<>();
        for (PGProperty property : PGProperty.values()) {
            byOption.put(property.getName().toLowerCase(Locale.ROOT), property);
        }
        ALIASES.forEach((alias, option) ->
                Optional.ofNullable(byOption.get(option)).ifPresent(property -> byOption.put(alias, property)));
        byOption.keySet().removeIf(IGNORED::contains);
        return byOption;
    }

    /** The driver reports a wrong choice as a failure to connect, which would be retried until the timeout. */
    private static String checked(String option, PGProperty property, String value) {
        String[] choices = property.getChoices();
        if (choices == null || value.contains(",")) {
            return value;
        }
        return Arrays.stream(choices)
                .filter(value.strip()::equalsIgnoreCase)
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(
                        "The option " + option + " must be one of " + String.join(", ", choices)));
    }

    /** Whatever asks for TLS gets the certificate and the host name checked, unless {@code tls-verify} is off. */
    private static void secure(StoreUri given, Properties properties) {
        String mode = properties.getProperty("sslmode", "");
        String roots = properties.getProperty("sslrootcert", "system");
        boolean driversKey = properties.containsKey("sslkey") || properties.containsKey("sslcert");
        StoreUri uri = roots.equals("system") || given.option("tls-ca").isPresent()
                ? given
                : given.withOption("tls-ca", roots);
        boolean implied = mode.matches("require|verify-.*")
                || (mode.isEmpty()
                        && (uri.option("ssl").equals(Optional.of(""))
                                || uri.flag("ssl").orElse(false)));
        if (mode.equals("disable") && TlsOptions.of(given, false).isPresent()) {
            throw new IllegalArgumentException("sslmode=disable contradicts the tls options; leave one side out");
        }
        Optional<TlsOptions> tls = mode.equals("disable") ? Optional.empty() : TlsOptions.of(uri, implied);
        if (tls.isEmpty()) {
            if (uri.flag("tls").isPresent()) {
                properties.put("sslmode", "disable");
            }
            return;
        }
        boolean verifies = uri.flag("tls-verify").orElse(true);
        boolean checksChain = verifies || tls.get().caFile().isPresent() || mode.startsWith("verify-");
        properties.put("sslmode", verifies ? "verify-full" : checksChain ? "verify-ca" : "require");
        tls.get().caFile().ifPresent(file -> properties.put("sslrootcert", file));
        if (!driversKey && (checksChain || tls.get().certFile().isPresent())) {
            // Read now as well, so that a wrong path is reported at once and by name.
            tls.get().sslContext();
            properties.putIfAbsent("sslfactory", PostgresqlSocketFactory.class.getName());
            tls.get().caFile().ifPresent(file -> properties.put("tls-ca", file));
            tls.get().certFile().ifPresent(file -> properties.put("tls-cert", file));
            tls.get().keyFile().ifPresent(file -> properties.put("tls-key", file));
        }
    }
}
