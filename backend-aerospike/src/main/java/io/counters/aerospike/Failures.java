package io.counters.aerospike;

import com.aerospike.client.AerospikeException;
import com.aerospike.client.ResultCode;
import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sorts the client's errors into the three that a store may throw. */
final class Failures {
    /** The client keeps only the text of each seed's failure: a refused login's code, or a certificate's wrong name. */
    private static final Pattern REFUSED = Pattern.compile("Error (5[13]|6[0235]|8[012])\\b|Invalid TLS name");

    private Failures() {}

    static <T> T sorted(Supplier<T> requests) {
        try {
            return requests.get();
        } catch (AerospikeException e) {
            throw sort(e);
        }
    }

    static CountersException ofConnecting(ExecutionException failure) {
        String text = oneLine(
                String.valueOf(Objects.requireNonNull(failure.getCause()).getMessage()));
        if (Stream.iterate((Throwable) failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(CertificateException.class::isInstance)) {
            return new StoreRejectedException("the server's certificate is not trusted; check tls-ca", failure);
        }
        return REFUSED.matcher(text).find()
                ? new StoreRejectedException(
                        text + "; check user, password and tls-name. Community Edition takes none", failure)
                : new StoreUnavailableException(text, failure);
    }

    private static CountersException sort(AerospikeException e) {
        String text = oneLine(e.getBaseMessage()) + " (Aerospike error " + e.getResultCode() + ")";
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
                    ResultCode.ENTERPRISE_ONLY,
                    ResultCode.BATCH_DISABLED,
                    ResultCode.BATCH_MAX_REQUESTS_EXCEEDED,
                    ResultCode.INVALID_USER,
                    ResultCode.INVALID_PASSWORD,
                    ResultCode.EXPIRED_PASSWORD,
                    ResultCode.INVALID_CREDENTIAL,
                    ResultCode.NOT_AUTHENTICATED,
                    ResultCode.ROLE_VIOLATION,
                    ResultCode.NOT_WHITELISTED -> new StoreRejectedException(text, e);
            default -> new StoreUnavailableException(text, e);
        };
    }

    private static String oneLine(String text) {
        return text.strip().replaceAll("\\s+", " ");
    }
}
