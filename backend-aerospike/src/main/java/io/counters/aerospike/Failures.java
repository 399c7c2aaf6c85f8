package io.counters.aerospike;

import com.aerospike.client.AerospikeException;
import com.aerospike.client.Host;
import com.aerospike.client.ResultCode;
import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.support.Causes;
import io.counters.support.StoreFailures;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;

/** Sorts the client's errors into the three that a store may throw. */
final class Failures {
    // The client keeps only the text of each seed's failure.
    private static final String WRONG_TLS_NAME = "Invalid TLS name";
    private static final Pattern REFUSED_LOGIN = Pattern.compile("Error (5[13]|6[0235]|8[012])\\b");

    private static final Pattern REFUSED_HANDSHAKE =
            Pattern.compile("Received fatal alert: (\\w*certificate|unknown_ca|handshake_failure|protocol_version)");

    private Failures() {}

    static <T> T sorted(Supplier<T> requests) {
        try {
            return requests.get();
        } catch (AerospikeException e) {
            throw sort(e);
        }
    }

    static boolean isWrongTlsName(AerospikeException e) {
        return e.getBaseMessage().contains(WRONG_TLS_NAME);
    }

    /** The client refuses a cluster's only living node if a seed before it is down. */
    static boolean isSeedDown(AerospikeException e, List<Host> seeds) {
        String text = e.getBaseMessage();
        return text.startsWith("Peers not reachable")
                && seeds.stream().anyMatch(seed -> text.contains(seed.toString()));
    }

    static CountersException ofConnecting(ExecutionException failure) {
        Throwable cause = Objects.requireNonNull(failure.getCause());
        String text = StoreFailures.oneLine(
                cause instanceof AerospikeException ? String.valueOf(cause.getMessage()) : cause.toString());
        for (Throwable link : Causes.of(cause).toList()) {
            if (link instanceof CertificateException) {
                return new StoreRejectedException("the server's certificate is not trusted; check tls-ca", failure);
            }
            if (link instanceof SSLException
                    && REFUSED_HANDSHAKE.matcher(link.toString()).find()) {
                return new StoreRejectedException(
                        "the server refuses this client's TLS (" + link.getMessage()
                                + "); give it a client certificate that it trusts, and check its protocols and ciphers",
                        failure);
            }
        }
        return wayOut(cause, text)
                .<CountersException>map(way -> new StoreRejectedException(text + "; " + way, failure))
                .orElseGet(() -> new StoreUnavailableException(text, failure));
    }

    /** Returns empty if connecting may succeed later with nothing changed. */
    private static Optional<String> wayOut(Throwable cause, String text) {
        // The client stores a seed's Error in an array of Exceptions, which leaves only the Error's name.
        if (cause instanceof LinkageError || (cause instanceof ArrayStoreException && !text.contains("OutOfMemory"))) {
            return Optional.of("add the missing dependencies of the Aerospike client, or align their versions");
        }
        if (text.contains(WRONG_TLS_NAME) || REFUSED_LOGIN.matcher(text).find()) {
            return Optional.of("check user, password and tls-name. Community Edition takes none");
        }
        return text.contains("requires server version") ? Optional.of(Preflight.TOO_OLD) : Optional.empty();
    }

    static CountersException sort(AerospikeException e) {
        String text = StoreFailures.oneLine(e.getBaseMessage()) + " (Aerospike error " + e.getResultCode() + ")";
        if (e.getInDoubt()) {
            return new OutcomeUnknownException(text, e);
        }
        return switch (e.getResultCode()) {
            case ResultCode.RECORD_TOO_BIG ->
                new StoreRejectedException(
                        text + ": it has more live keys or tasks than its records hold; raise the namespace's"
                                + " max-record-size, shorten the key retention, or use several counters or latches",
                        e);
            case ResultCode.SERVER_MEM_ERROR, ResultCode.FAIL_FORBIDDEN ->
                new StoreRejectedException(
                        text
                                + ": the namespace or set has stopped writes; check its stop-writes limits and the nodes' clocks",
                        e);
            case ResultCode.INVALID_NAMESPACE ->
                // A client that has not yet heard from any node gives the same code.
                text.startsWith("Partition map empty")
                        ? new StoreUnavailableException(text, e)
                        : new StoreRejectedException(text + "; name a namespace from the server's configuration", e);
            case ResultCode.BIN_TYPE_ERROR, ResultCode.OP_NOT_APPLICABLE ->
                new StoreRejectedException(text + ": a record is damaged; repair or delete it in the store", e);
            case ResultCode.PARAMETER_ERROR,
                    ResultCode.ALWAYS_FORBIDDEN,
                    ResultCode.UNSUPPORTED_FEATURE,
                    ResultCode.ENTERPRISE_ONLY ->
                new StoreRejectedException(text + "; the server's log has the reason", e);
            case ResultCode.BATCH_DISABLED ->
                new StoreRejectedException(text + "; let the server take batches, with batch-index-threads above 0", e);
            case ResultCode.INVALID_USER,
                    ResultCode.INVALID_PASSWORD,
                    ResultCode.EXPIRED_PASSWORD,
                    ResultCode.INVALID_CREDENTIAL,
                    ResultCode.NOT_AUTHENTICATED,
                    ResultCode.ROLE_VIOLATION,
                    ResultCode.NOT_WHITELISTED ->
                new StoreRejectedException(
                        text + "; log in as a user who has the role read-write on both sets, from this address", e);
            default -> new StoreUnavailableException(text, e);
        };
    }
}
