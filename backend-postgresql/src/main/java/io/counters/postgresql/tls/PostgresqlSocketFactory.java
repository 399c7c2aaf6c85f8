package io.counters.postgresql.tls;

import io.counters.support.TlsOptions;
import java.util.Optional;
import java.util.Properties;
import org.postgresql.ssl.WrappedFactory;

/** Gives the driver the PEM files of the {@code tls} options. It is public for the driver only, which takes a class name. */
@SuppressWarnings("exports")
public final class PostgresqlSocketFactory extends WrappedFactory {
    /** Reads the files anew for each connection, so that a renewed certificate is picked up. */
    public PostgresqlSocketFactory(Properties properties) {
        factory = new TlsOptions(
                        Optional.ofNullable(properties.getProperty("tls-ca")),
                        Optional.ofNullable(properties.getProperty("tls-cert")),
                        Optional.ofNullable(properties.getProperty("tls-key")))
                .sslContext()
                .getSocketFactory();
    }
}
