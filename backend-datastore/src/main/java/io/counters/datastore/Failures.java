package io.counters.datastore;

import com.google.api.gax.rpc.ApiException;
import com.google.auth.Retryable;
import com.google.cloud.datastore.DatastoreException;
import com.google.rpc.Code;
import io.counters.CountersException;
import io.counters.StoreRejectedException;
import io.counters.support.Causes;
import io.counters.support.StoreFailures;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Sorts the client's errors by what they say of a request that was sent once. */
final class Failures {
    private static final Set<Code> LOST_RACE =
            EnumSet.of(Code.ABORTED, Code.FAILED_PRECONDITION, Code.ALREADY_EXISTS, Code.NOT_FOUND);

    // The client calls any error that is not a protocol buffer INTERNAL, and has its status only in the message.
    private static final Pattern TURNED_AWAY =
            Pattern.compile("Non-protobuf error: .*(HTTP status code was 40[013457])\\.", Pattern.DOTALL);

    private Failures() {}

    static boolean mayBeLostRace(Throwable error) {
        return LOST_RACE.contains(code(error));
    }

    static CountersException sort(Throwable error, boolean writes) {
        if (error instanceof CountersException sorted) {
            return sorted;
        }
        String message = describe(error);
        Optional<String> wayOut = wayOut(error);
        if (wayOut.isPresent()) {
            return new StoreRejectedException(message + "; " + wayOut.get(), error);
        }
        boolean notRun = code(error) == Code.RESOURCE_EXHAUSTED
                || Causes.isFailureToConnect(error)
                || Causes.has(error, NoRouteToHostException.class)
                || Causes.has(error, SSLHandshakeException.class);
        return StoreFailures.unanswered(message, writes && !notRun, error);
    }

    static CountersException ofBuildingTheClient(Throwable error) {
        // Building it resolves the host, and a name service can be down for a while.
        if (error instanceof CountersException || Causes.has(error, UnknownHostException.class)) {
            return sort(error, false);
        }
        return new StoreRejectedException(
                "Google's client cannot be built: "
                        + shortLine(Causes.root(error).toString()) + "; check its settings",
                error);
    }

    static String describe(Throwable error) {
        Throwable root = Causes.root(error);
        return shortLine(code(error) + ": " + Objects.requireNonNullElse(root.getMessage(), root.toString()));
    }

    /** Returns what the user can do, if the request was not run and time will not change that. */
    private static Optional<String> wayOut(Throwable error) {
        if (Causes.has(error, CertificateException.class) || Causes.has(error, SSLPeerUnverifiedException.class)) {
            return Optional.of("the server's certificate must name the host, and the JVM's trust store must trust it");
        }
        // Only a failure to fetch an access token is Retryable.
        if (code(error) == Code.UNAUTHENTICATED
                || Causes.of(error).anyMatch(cause -> cause instanceof Retryable token && !token.isRetryable())) {
            return Optional.of("renew or replace the credentials");
        }
        Matcher page = TURNED_AWAY.matcher(String.valueOf(error.getMessage()));
        if (page.matches()) {
            return Optional.of("something other than Datastore answered (" + page.group(1)
                    + "), so check the address and any proxy");
        }
        return switch (code(error)) {
            case PERMISSION_DENIED -> Optional.of("check the project, and give the account roles/datastore.user");
            case NOT_FOUND -> Optional.of("check the project and the database");
            case INVALID_ARGUMENT -> Optional.of("check the project, the database, the namespace and the kind");
            case FAILED_PRECONDITION -> Optional.of("check that the database is enabled, and in Datastore mode");
            case UNIMPLEMENTED -> Optional.of("check the address, and update the emulator if it is one");
            default -> Optional.empty();
        };
    }

    private static String shortLine(String text) {
        return StoreFailures.oneLine(text.substring(0, Math.min(text.length(), 500)));
    }

    // The first is thrown by the HTTP transport, and the second by an application's gRPC client.
    private static Code code(Throwable error) {
        if (error instanceof DatastoreException http) {
            return Objects.requireNonNullElse(Code.forNumber(http.getCode()), Code.UNKNOWN);
        }
        return error instanceof ApiException grpc
                ? Code.valueOf(grpc.getStatusCode().getCode().name())
                : Code.UNKNOWN;
    }
}
