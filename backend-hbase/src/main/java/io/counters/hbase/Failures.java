package io.counters.hbase;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.support.Causes;
import io.counters.support.StoreFailures;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.CallDroppedException;
import org.apache.hadoop.hbase.CallQueueTooBigException;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.NamespaceNotFoundException;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.exceptions.FailedSanityCheckException;
import org.apache.hadoop.hbase.exceptions.RequestTooBigException;
import org.apache.hadoop.hbase.ipc.FailedServerException;
import org.apache.hadoop.hbase.ipc.FallbackDisallowedException;
import org.apache.hadoop.hbase.ipc.FatalConnectionException;
import org.apache.hadoop.hbase.ipc.ServerNotRunningYetException;
import org.apache.hadoop.hbase.quotas.QuotaExceededException;
import org.apache.hadoop.hbase.quotas.RpcThrottlingException;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.ipc.RemoteException;

/** Sorts the client's errors by what they say of a request that was sent once. */
final class Failures {
    /** A fault that time does not cure, and that strikes before anything is written. */
    private record Lasting(Predicate<Throwable> isCause, String wayOut) {
        Lasting(Class<?> type, String wayOut) {
            this(type::isInstance, wayOut);
        }
    }

    static final String SERVERS = "HBase or its ZooKeeper";
    static final String CHECK_CONFIGURATION = "check the client's configuration, such as hbase-site.xml";

    // Not DoNotRetryIOException as a whole: the client also uses it for a slow ZooKeeper.
    private static final List<Lasting> LASTING = List.of(
            new Lasting(AccessDeniedException.class, "grant the user RWC on the table"),
            new Lasting(
                    CertificateException.class,
                    "the server's certificate must name its host, and hbase.rpc.tls.truststore.location must trust it"),
            new Lasting(FailedSanityCheckException.class, "check the servers' clocks and their limits on timestamps"),
            new Lasting(FallbackDisallowedException.class, "give hbase.security.authentication the cluster's value"),
            new Lasting(FatalConnectionException.class, CHECK_CONFIGURATION),
            new Lasting(NamespaceNotFoundException.class, "create the namespace, or name another in the option table"),
            new Lasting(NoSuchColumnFamilyException.class, "the table needs the column families 'c' and 'm'"),
            new Lasting(QuotaExceededException.class, "raise the quota, or free some of it"),
            new Lasting(RequestTooBigException.class, "raise the servers' hbase.ipc.max.request.size"),
            new Lasting(
                    cause -> cause instanceof DoNotRetryIOException
                            && firstLine(cause).endsWith("region is read only"),
                    "turn the table's READONLY off"));

    private static final List<Class<?>> BEFORE_ANY_WRITE = List.of(
            CallDroppedException.class,
            CallQueueTooBigException.class,
            FailedServerException.class,
            NotServingRegionException.class,
            RegionTooBusyException.class,
            RpcThrottlingException.class,
            ServerNotRunningYetException.class,
            TableNotFoundException.class);

    /** These can strike one write of a request and spare the write before it. */
    private static final List<Class<?>> BETWEEN_WRITES = List.of(
            FailedSanityCheckException.class,
            NotServingRegionException.class,
            RegionTooBusyException.class,
            RpcThrottlingException.class);

    private Failures() {}

    static CountersException sort(Throwable failure, boolean write) {
        if (Causes.has(failure, StoreRejectedException.class)) {
            return new StoreRejectedException(describe(failure), failure);
        }
        for (Lasting fault : LASTING) {
            if (Causes.of(failure).anyMatch(fault.isCause())) {
                return rejected(failure, fault.wayOut());
            }
        }
        boolean notRun = Causes.isFailureToConnect(failure)
                || BEFORE_ANY_WRITE.stream().anyMatch(type -> Causes.has(failure, type));
        return StoreFailures.unanswered(describe(failure), write && !notRun, failure);
    }

    /**
     * Sorts again the failure of a write that shared its request with others. The client gives every failed write of a
     * region the error of the last, so this one may have had an error of its own, after it reached the log.
     */
    static CountersException amongWrites(CountersException failure) {
        return BETWEEN_WRITES.stream().anyMatch(type -> Causes.has(failure, type))
                ? new OutcomeUnknownException(describe(failure), failure)
                : failure;
    }

    static StoreRejectedException rejected(Throwable failure, String wayOut) {
        return new StoreRejectedException(describe(failure) + "; " + wayOut, failure);
    }

    private static String describe(Throwable failure) {
        Throwable root = Causes.of(failure)
                .reduce((outer, inner) -> outer instanceof CountersException ? outer : inner)
                .orElseThrow();
        if (root instanceof TimeoutException) {
            return SERVERS + " did not answer in time";
        }
        String line = firstLine(root);
        boolean selfContained = root instanceof CountersException || root instanceof RemoteException;
        return selfContained ? line : (root.getClass().getSimpleName() + " " + line).strip();
    }

    // A server's message goes on with its stack trace.
    private static String firstLine(Throwable failure) {
        return Objects.toString(failure.getMessage(), "").lines().findFirst().orElse("");
    }
}
