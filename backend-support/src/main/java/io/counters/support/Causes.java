package io.counters.support;

import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Looks through a failure and its chain of causes. */
public final class Causes {
    /** A chain can be a circle. */
    private static final int MOST = 100;

    private Causes() {}

    /** Returns the failure, and then each cause. */
    public static Stream<Throwable> of(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MOST);
    }

    /** Returns the innermost cause, or the failure if it has none. */
    public static Throwable root(Throwable failure) {
        return of(failure).reduce(failure, (outer, inner) -> inner);
    }

    /** Returns whether the failure or a cause is of this type. */
    public static boolean has(Throwable failure, Class<?> type) {
        return of(failure).anyMatch(type::isInstance);
    }

    /** Returns whether no connection came about, so that a client which tries only once has sent nothing. */
    public static boolean isFailureToConnect(Throwable failure) {
        return has(failure, ConnectException.class) || has(failure, UnknownHostException.class);
    }

    /** Returns whether this side refused the server's certificate, or the server ended TLS with a fatal alert. */
    public static boolean isTlsRefusal(Throwable failure) {
        return of(failure)
                .anyMatch(cause -> cause instanceof CertificateException
                        || (cause instanceof SSLException
                                && String.valueOf(cause.getMessage()).contains("Received fatal alert")));
    }
}
