package io.counters.etcd;

import io.counters.CountersException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.support.Causes;
import io.counters.support.StoreFailures;
import io.etcd.jetcd.support.Errors;
import io.grpc.Status;
import io.netty.handler.ssl.NotSslRecordException;
import java.security.cert.CertificateException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;

/** Sorts what etcd, gRPC and TLS report by what it means for a write. */
final class Failures {
    private static final Set<Status.Code> REFUSALS =
            Set.of(Status.Code.INVALID_ARGUMENT, Status.Code.PERMISSION_DENIED, Status.Code.FAILED_PRECONDITION);

    /** What to do about a refusal that has this text. */
    private static final Map<String, String> WAYS_OUT = Map.of(
            "etcdserver: user name", "check the options user and password",
            "etcdserver: authentication", "check the options user and password",
            "etcdserver: permission denied", "grant the user readwrite on the prefix",
            "etcdserver: too many operations", "set etcd's --max-txn-ops to at least its default, 128",
            "etcdserver: request is too large", "raise etcd's --max-request-bytes",
            "etcdserver: corrupt cluster", "replace the damaged member, then disarm the CORRUPT alarm");

    /** Given before the request runs. They are told by their text, since their codes differ between releases. */
    private static final Set<String> PASSING_REFUSALS = Set.of(
            "etcdserver: too many requests", "etcdserver: rpc not supported for learner", "etcdserver: not capable");

    /** Refusals that a request can earn by its size, or by one of its keys. */
    private static final Set<String> REFUSALS_OF_A_PART = Set.of(
            "etcdserver: too many operations",
            "etcdserver: request is too large",
            "etcdserver: permission denied",
            "gRPC message exceeds maximum size");

    private Failures() {}

    /** {@code lastResort} says that no other member is left to try. */
    static CountersException sort(Throwable failure, boolean writeSent, boolean lastResort) {
        if (failure.getCause() instanceof StoreRejectedException rejected) {
            return new StoreRejectedException(Objects.toString(rejected.getMessage()), rejected);
        }
        Status status = Status.fromThrowable(failure);
        String reason = reason(failure);
        if (isFull(failure)) {
            return new StoreRejectedException(
                    "etcd is full; compact and defragment it, or raise its quota, then disarm the alarm and sweep",
                    failure);
        }
        if (Errors.isAlwaysSafeToRetry(status) || PASSING_REFUSALS.stream().anyMatch(text -> says(failure, text))) {
            return new StoreUnavailableException(reason, failure);
        }
        Optional<String> wayOut = WAYS_OUT.keySet().stream()
                .filter(text -> says(failure, text))
                .findFirst()
                .map(text -> "; " + WAYS_OUT.get(text));
        if (wayOut.isPresent() || REFUSALS.contains(innermost(failure).getCode())) {
            return new StoreRejectedException("etcd refused the request (" + reason + ")" + wayOut.orElse(""), failure);
        }
        // Any failure to log in comes this way, with the real one as its cause. The request itself never left.
        boolean loggingIn = status.getCode() == Status.Code.UNAUTHENTICATED && status.getCause() != null;
        boolean mayHaveWritten = writeSent
                && !loggingIn
                && !Causes.isFailureToConnect(failure)
                && !Causes.has(failure, CertificateException.class);
        Optional<String> lasting = memberFault(failure).or(() -> clientFault(failure));
        if (lasting.isPresent() && lastResort && !mayHaveWritten) {
            return new StoreRejectedException(lasting.get(), failure);
        }
        // A server that expects TLS only hangs up, as one that is stopping does.
        String hint = reason.contains("Network closed") || reason.contains("Connection reset")
                ? "; if that persists, check the option tls"
                : "";
        return StoreFailures.unanswered(
                lasting.orElse("the request to etcd failed (" + reason + ")" + hint), mayHaveWritten, failure);
    }

    /** Returns whether time will not cure this member, though another may be sound. */
    static boolean isUnfitMember(Throwable failure) {
        return memberFault(failure).isPresent();
    }

    private static Optional<String> memberFault(Throwable failure) {
        if (Causes.of(failure).anyMatch(e -> mentions(e, "Illegal given domain name"))) {
            return Optional.of("TLS failed, since Java cannot check a certificate against a host name with an"
                    + " underscore or the like; use another name or an address that the certificate has");
        }
        if (Causes.isTlsRefusal(failure) || Causes.has(failure, NotSslRecordException.class)) {
            return Optional.of(
                    "TLS failed (" + reason(failure) + "); check the host name, tls, tls-ca, tls-cert and tls-key");
        }
        if (innermost(failure).getCode() == Status.Code.UNIMPLEMENTED
                || Causes.of(failure).anyMatch(e -> mentions(e, "frame was not SETTINGS"))) {
            return Optional.of(
                    "the server does not speak etcd's gRPC; check that the port is etcd's client port, and tls");
        }
        return Optional.empty();
    }

    /** Describes what is wrong with the application's own client. */
    private static Optional<String> clientFault(Throwable failure) {
        if (says(failure, "gRPC message exceeds maximum size")) {
            return Optional.of(
                    "a reply is too large (" + reason(failure) + "); raise the etcd client's maxInboundMessageSize");
        }
        if (Causes.of(failure).anyMatch(Failures::isEndedExecutor)) {
            return Optional.of("the application's etcd client is closed; close it only after the store");
        }
        return Optional.empty();
    }

    private static boolean mentions(Throwable e, String text) {
        return Objects.toString(e.getMessage()).contains(text);
    }

    /** A pool that is only busy throws the same exception. */
    private static boolean isEndedExecutor(Throwable e) {
        return e instanceof RejectedExecutionException
                && (mentions(e, "[Terminated,") || mentions(e, "[Shutting down,"));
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

    /** Returns whether a shared request wrote nothing, and some of its items might be accepted without the others. */
    static boolean mayPassInParts(CountersException failure) {
        return failure instanceof StoreRejectedException
                && REFUSALS_OF_A_PART.stream().anyMatch(text -> says(failure, text));
    }

    static boolean isCompacted(Throwable failure) {
        return says(failure, "required revision has been compacted");
    }

    private static boolean says(Throwable failure, String text) {
        return Objects.toString(innermost(failure).getDescription()).contains(text);
    }

    private static Status innermost(Throwable failure) {
        Status status = Status.fromThrowable(failure);
        return status.getCode() == Status.Code.UNAUTHENTICATED && status.getCause() != null
                ? Status.fromThrowable(status.getCause())
                : status;
    }

    private static String reason(Throwable failure) {
        Throwable root = Causes.root(failure);
        // Netty's message is a hex dump of whatever the other side sent.
        return root instanceof NotSslRecordException
                ? "the server does not speak TLS"
                : Objects.toString(root.getMessage(), root.getClass().getSimpleName());
    }
}
