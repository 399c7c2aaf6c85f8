package io.counters.datastore;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.api.gax.rpc.ApiException;
import com.google.auth.Retryable;
import com.google.cloud.datastore.DatastoreException;
import com.google.cloud.datastore.spi.v1.DatastoreRpc;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.rpc.Code;
import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/**
 * Sends a request once, below the client's retries, and says what its failure means. The client takes no deadline for
 * a single request, so each runs on a thread that the caller can walk away from.
 */
final class Requests {
    private static final int MOST_THREADS = 1_024;
    private static final Set<Code> LOST_RACE =
            EnumSet.of(Code.ABORTED, Code.FAILED_PRECONDITION, Code.ALREADY_EXISTS, Code.NOT_FOUND);
    private static final Set<Code> REFUSED = EnumSet.of(
            Code.INVALID_ARGUMENT,
            Code.PERMISSION_DENIED,
            Code.UNAUTHENTICATED,
            Code.FAILED_PRECONDITION,
            Code.NOT_FOUND,
            Code.UNIMPLEMENTED);
    private static final List<Class<?>> NOT_CONNECTED = List.of(
            ConnectException.class,
            NoRouteToHostException.class,
            UnknownHostException.class,
            SSLHandshakeException.class,
            SSLPeerUnverifiedException.class);

    private final Supplier<DatastoreRpc> rpc;
    private final Runnable disconnect;
    private final ExecutorService threads = new ThreadPoolExecutor(
            0,
            MOST_THREADS,
            30_000,
            MILLISECONDS,
            new SynchronousQueue<>(),
            new ThreadFactoryBuilder()
                    .setNameFormat("counters-datastore-%d")
                    .setDaemon(true)
                    .build());

    Requests(Supplier<DatastoreRpc> rpc, Runnable disconnect) {
        this.rpc = rpc;
        this.disconnect = disconnect;
    }

    <T> T read(Function<DatastoreRpc, T> request, Deadline deadline) {
        try {
            return send(request, false, deadline);
        } catch (ExecutionException e) {
            throw failure(e, false);
        }
    }

    /** Returns empty if the write lost a race, and so wrote nothing. */
    <T> Optional<T> write(Function<DatastoreRpc, T> request, Deadline deadline) {
        try {
            return Optional.of(send(request, true, deadline));
        } catch (ExecutionException e) {
            if (LOST_RACE.contains(code(e.getCause()))) {
                return Optional.empty();
            }
            throw failure(e, true);
        }
    }

    void close() {
        threads.shutdownNow();
        disconnect.run();
        try {
            threads.awaitTermination(1_000, MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private <T> T send(Function<DatastoreRpc, T> request, boolean writes, Deadline deadline) throws ExecutionException {
        if (deadline.hasPassed() || Thread.currentThread().isInterrupted()) {
            throw new StoreUnavailableException(deadline.hasPassed() ? "no answer in time" : "interrupted");
        }
        Future<T> reply;
        try {
            reply = threads.submit(() -> request.apply(rpc.get()));
        } catch (RejectedExecutionException e) {
            throw threads.isShutdown()
                    ? new StoreRejectedException("the store is closed")
                    : new StoreUnavailableException("too many requests are unanswered");
        }
        try {
            return reply.get(deadline.remainingMillis() + 1, MILLISECONDS);
        } catch (TimeoutException e) {
            throw unanswered("no answer in time", e, writes);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unanswered("interrupted", e, writes);
        } finally {
            reply.cancel(true);
        }
    }

    private static CountersException failure(ExecutionException failed, boolean writes) {
        Throwable error = Objects.requireNonNullElse(failed.getCause(), failed);
        if (error instanceof CountersException sorted) {
            return sorted;
        }
        Code code = code(error);
        List<Throwable> causes = Throwables.getCausalChain(error);
        Throwable root = causes.get(causes.size() - 1);
        String message = code + ": " + Objects.requireNonNullElse(root.getMessage(), root.toString());
        message = message.substring(0, Math.min(message.length(), 500)).replaceAll("\\p{Cc}+", " ");
        // Only a failure to fetch an access token is Retryable.
        if (REFUSED.contains(code) || causes.stream().anyMatch(c -> c instanceof Retryable r && !r.isRetryable())) {
            return new StoreRejectedException(message, error);
        }
        boolean notRun = code == Code.RESOURCE_EXHAUSTED
                || causes.stream().anyMatch(c -> NOT_CONNECTED.stream().anyMatch(type -> type.isInstance(c)));
        return unanswered(message, error, writes && !notRun);
    }

    private static CountersException unanswered(String message, Throwable cause, boolean mayHaveWritten) {
        return mayHaveWritten
                ? new OutcomeUnknownException(message, cause)
                : new StoreUnavailableException(message, cause);
    }

    // The first is thrown by the HTTP transport, and the second by an application's gRPC client.
    private static Code code(@Nullable Throwable error) {
        if (error instanceof DatastoreException http) {
            return Objects.requireNonNullElse(Code.forNumber(http.getCode()), Code.UNKNOWN);
        }
        return error instanceof ApiException grpc
                ? Code.valueOf(grpc.getStatusCode().getCode().name())
                : Code.UNKNOWN;
    }
}
