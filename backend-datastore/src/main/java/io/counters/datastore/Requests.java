package io.counters.datastore;

import com.google.cloud.datastore.spi.v1.DatastoreRpc;
import io.counters.spi.Deadline;
import io.counters.support.RequestThreads;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Sends a request once, below the client's retries. The client takes no deadline for a single request, so each runs on
 * a thread that the caller can walk away from.
 */
final class Requests {
    private final Supplier<DatastoreRpc> rpc;
    private final Runnable disconnect;
    private final RequestThreads threads = new RequestThreads("counters-datastore-request", "Datastore");

    Requests(Supplier<DatastoreRpc> rpc, Runnable disconnect) {
        this.rpc = rpc;
        this.disconnect = disconnect;
    }

    <T> T read(Function<DatastoreRpc, T> request, Deadline deadline) {
        try {
            return send(request, false, deadline);
        } catch (ExecutionException e) {
            throw Failures.sort(cause(e), false);
        }
    }

    Commit write(Function<DatastoreRpc, Commit.Stored> request, Deadline deadline) {
        try {
            return send(request, true, deadline);
        } catch (ExecutionException e) {
            Throwable error = cause(e);
            if (Failures.mayBeLostRace(error)) {
                return new Commit.Refused(Failures.describe(error), error);
            }
            throw Failures.sort(error, true);
        }
    }

    void requireOpen() {
        threads.requireOpen();
    }

    void close() {
        threads.close(disconnect);
    }

    private <T> T send(Function<DatastoreRpc, T> request, boolean writes, Deadline deadline) throws ExecutionException {
        return threads.call(() -> request.apply(client()), writes, deadline);
    }

    private DatastoreRpc client() {
        try {
            return rpc.get();
        } catch (RuntimeException e) {
            throw Failures.ofBuildingTheClient(e);
        }
    }

    private static Throwable cause(ExecutionException failed) {
        return Objects.requireNonNullElse(failed.getCause(), failed);
    }
}
