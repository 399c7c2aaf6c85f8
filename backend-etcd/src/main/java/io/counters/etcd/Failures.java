package io.counters.etcd;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.etcd.jetcd.support.Errors;
import io.grpc.Status;
import io.netty.handler.ssl.NotSslRecordException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Sorts what etcd, gRPC and TLS report by what it means for a write. */
final class Failures {
    private static final Set<Status.Code> REFUSALS = Set.of(
            Status.Code.INVALID_ARGUMENT,
            Status.Code.PERMISSION_DENIED,
            Status.Code.FAILED_PRECONDITION,
            Status.Code.UNIMPLEMENTED);

    private Failures() {}

    static CountersException sort(ExecutionException failure, boolean writeSent) {
        if (failure.getCause() instanceof StoreRejectedException rejected) {
            return new StoreRejectedException(Objects.toString(rejected.getMessage()), rejected);
        }
        Status status = Status.fromThrowable(failure);
        // jetcd reports any failure to log in this way, with the real one as its cause. The request itself never left.
        boolean loggingIn = status.getCode() == Status.Code.UNAUTHENTICATED && status.getCause() != null;
        String reason = reason(failure);
        if (isFull(failure)) {
            return new StoreRejectedException(
                    "etcd is full; compact and defragment it or raise its quota, then disarm the alarm", failure);
        }
        if (causes(failure).anyMatch(Failures::isTlsRefusal)) {
            return new StoreRejectedException(
                    "TLS failed (" + reason + "); check the host name, tls, tls-ca, tls-cert and tls-key", failure);
        }
        if (Errors.isAlwaysSafeToRetry(status) || says(failure, "etcdserver: too many requests")) {
            return new StoreUnavailableException(reason, failure);
        }
        if (REFUSALS.contains(innermost(failure).getCode())) {
            String advice = loggingIn || reason.contains("user name") ? "; check the options user and password" : "";
            return new StoreRejectedException("etcd refused the request (" + reason + ")" + advice, failure);
        }
        boolean neverLeft = loggingIn
                || causes(failure).anyMatch(e -> e instanceof ConnectException || e instanceof UnknownHostException);
        return unanswered("the request to etcd failed (" + reason + ")", writeSent && !neverLeft, failure);
    }

    static CountersException unanswered(String message, boolean mayHaveWritten, Throwable cause) {
        return mayHaveWritten
                ? new OutcomeUnknownException(message, cause)
                : new StoreUnavailableException(message, cause);
    }

    /** Returns whether a working member gave this error, so that another member would do no better. */
    static boolean isAnswer(Throwable failure) {
        return isFull(failure)
                || isCompacted(failure)
                || says(failure, "etcdserver: too many requests")
                || Status.fromThrowable(failure).getCode() == Status.Code.PERMISSION_DENIED
                || Status.fromThrowable(failure).getCode() == Status.Code.INVALID_ARGUMENT;
    }

    /** etcd also says this of a write that it did apply, if the quota ran out while the write was being agreed. */
    static boolean isFull(Throwable failure) {
        return says(failure, "database space exceeded");
    }

    static boolean isCompacted(Throwable failure) {
        return says(failure, "required revision has been compacted");
    }

    private static boolean says(Throwable failure, String text) {
        return Objects.toString(innermost(failure).getDescription()).contains(text);
    }

    private static boolean isTlsRefusal(Throwable e) {
        return e instanceof CertificateException
                || e instanceof NotSslRecordException
                || (e instanceof SSLException
                        && Objects.toString(e.getMessage()).contains("Received fatal alert"));
    }

    private static Status innermost(Throwable failure) {
        Status status = Status.fromThrowable(failure);
        return status.getCode() == Status.Code.UNAUTHENTICATED && status.getCause() != null
                ? Status.fromThrowable(status.getCause())
                : status;
    }

    private static String reason(Throwable failure) {
        Throwable root = causes(failure).reduce(failure, (outer, inner) -> inner);
        // Netty's message is a hex dump of whatever the other side sent.
        return root instanceof NotSslRecordException
                ? "the server does not speak TLS"
                : Objects.toString(root.getMessage(), root.getClass().getSimpleName());
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }
}
