package io.counters.hbase;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CallDroppedException;
import org.apache.hadoop.hbase.CallQueueTooBigException;
import org.apache.hadoop.hbase.NamespaceNotFoundException;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.ipc.FailedServerException;
import org.apache.hadoop.hbase.ipc.FatalConnectionException;
import org.apache.hadoop.hbase.ipc.ServerNotRunningYetException;
import org.apache.hadoop.hbase.quotas.QuotaExceededException;
import org.apache.hadoop.hbase.quotas.RpcThrottlingException;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.ipc.RemoteException;

/** Sorts the client's errors by what they say of a request that was sent once. */
final class Failures {
    // Not DoNotRetryIOException as a whole: the client also uses it for a slow ZooKeeper.
    private static final List<Class<?>> LASTING = List.of(
            StoreRejectedException.class,
            AccessDeniedException.class,
            FatalConnectionException.class,
            NamespaceNotFoundException.class,
            NoSuchColumnFamilyException.class,
            QuotaExceededException.class);

    private static final List<Class<?>> BEFORE_ANY_WRITE = List.of(
            CallDroppedException.class,
            CallQueueTooBigException.class,
            ConnectException.class,
            FailedServerException.class,
            NotServingRegionException.class,
            RegionTooBusyException.class,
            RpcThrottlingException.class,
            ServerNotRunningYetException.class,
            TableNotFoundException.class,
            UnknownHostException.class);

    private Failures() {}

    static boolean has(Throwable failure, Class<?> type) {
        return chain(failure).anyMatch(type::isInstance);
    }

    static CountersException sort(Throwable failure, boolean write) {
        if (LASTING.stream().anyMatch(type -> has(failure, type))) {
            return new StoreRejectedException(describe(failure), failure);
        }
        return write && BEFORE_ANY_WRITE.stream().noneMatch(type -> has(failure, type))
                ? new OutcomeUnknownException(describe(failure), failure)
                : new StoreUnavailableException(describe(failure), failure);
    }

    private static String describe(Throwable failure) {
        Throwable root = chain(failure)
                .reduce((outer, inner) -> outer instanceof CountersException ? outer : inner)
                .orElseThrow();
        if (root instanceof TimeoutException) {
            return "HBase or its ZooKeeper did not answer in time";
        }
        // A server's message goes on with its stack trace.
        String line =
                Objects.toString(root.getMessage(), "").lines().findFirst().orElse("");
        boolean selfContained = root instanceof CountersException || root instanceof RemoteException;
        return selfContained ? line : (root.getClass().getSimpleName() + " " + line).strip();
    }

    private static Stream<Throwable> chain(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }
}
