package io.counters.etcd;

import io.counters.CountersException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import io.counters.support.DaemonThreads;
import io.counters.support.Deadlines;
import io.counters.support.StoreFailures;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.kv.GetResponse;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.Op;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends requests, each within its deadline, to one member at a time. A link that fails or falls silent is replaced by
 * a new one for the next member: gRPC alone would keep using a frozen member, and wait up to two minutes between
 * attempts to reconnect.
 */
final class EtcdConnection implements AutoCloseable {
    /** Operations of one kind in a transaction. etcd allows 128, which leaves room for a cell's own keys. */
    static final int BATCH = 100;

    private static final Logger LOG = LoggerFactory.getLogger(EtcdConnection.class);

    private final @Nullable Members members;
    private final Range probe;
    // Connecting loads classes, reads files and looks names up, which no caller's deadline could cut short.
    private final ExecutorService connector = Executors.newCachedThreadPool(new DaemonThreads("counters-etcd-connect"));
    private final AtomicBoolean warnedOfUsage = new AtomicBoolean();
    private @Nullable Link link;
    private long turn = -1;
    private long unfitInARow;
    private boolean closed;

    private EtcdConnection(@Nullable Members members, @Nullable Link link, Keys keys) {
        this.members = members;
        this.link = link;
        this.probe = Range.of(Keys.bytes(keys.prefix()));
    }

    static EtcdConnection to(Members members, Keys keys) {
        return new EtcdConnection(members, null, keys);
    }

    /** Uses a client that is neither replaced nor closed. */
    static EtcdConnection borrowing(Client client, Keys keys) {
        return new EtcdConnection(
                null, new Link(CompletableFuture.completedFuture(new JetcdTransport(client)), true), keys);
    }

    /** Reads the ranges at one revision, linearizably. */
    List<GetResponse> read(List<Range> ranges, Deadline deadline) {
        try {
            return read(link(), ranges, deadline);
        } catch (StoreRejectedException e) {
            if (!Failures.isFull(e)) {
                throw e;
            }
        }
        // Over its quota, etcd 3.4 refuses even a transaction that only reads, but still serves single ranges.
        List<GetResponse> found = new ArrayList<>();
        for (Range range : ranges) {
            long revision = found.isEmpty() ? 0 : found.get(0).getHeader().getRevision();
            found.add(get(link(), range, revision, deadline));
        }
        return found;
    }

    GetResponse read(Range range, Deadline deadline) {
        return read(List.of(range), deadline).get(0);
    }

    /** Reads a range as it was, unless that revision is compacted. */
    Optional<List<KeyValue>> readAt(long revision, Range range, Deadline deadline) {
        try {
            return Optional.of(get(link(), range, revision, deadline).getKvs());
        } catch (StoreUnavailableException e) {
            if (Failures.isCompacted(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Runs a transaction that writes, once. */
    TxnResponse write(List<Cmp> guards, List<Op> then, List<Range> otherwise, Deadline deadline) {
        Link current = link();
        // A write that times out has an unknown outcome, so a read finds out first whether anyone is there.
        if (!current.isAnswering()) {
            probe(current, deadline);
        }
        return send(
                current,
                true,
                deadline,
                transport -> transport
                        .txn()
                        .If(guards.toArray(Cmp[]::new))
                        .Then(then.toArray(Op[]::new))
                        .Else(gets(otherwise))
                        .commit());
    }

    /** Returns the transport to a member that has just answered. */
    Transport answering(Deadline deadline) {
        Link current = link();
        probe(current, deadline);
        return current.transport().join();
    }

    /** Returns how full the member in use is, unless it does not say. The application's client cannot ask. */
    synchronized CompletableFuture<Optional<MetricsPage.Usage>> usage() {
        checkOpen();
        if (members == null) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        Members asked = members;
        long inUse = turn;
        return CompletableFuture.supplyAsync(
                        () -> Optional.of(asked.metricsPage(inUse).usage()), connector)
                .exceptionally(failure -> {
                    if (!warnedOfUsage.getAndSet(true)) {
                        LOG.warn(
                                "Cannot read /metrics of etcd at {}, so a sweep may take it past its quota",
                                asked,
                                failure);
                    }
                    return Optional.empty();
                });
    }

    private void probe(Link current, Deadline deadline) {
        try {
            read(current, List.of(probe), deadline);
        } catch (StoreRejectedException e) {
            if (!Failures.isFull(e)) {
                throw e;
            }
        }
    }

    // Transactions, because jetcd repeats a failed plain read on the same member and logs a warning.
    private static List<GetResponse> read(Link link, List<Range> ranges, Deadline deadline) {
        return send(
                        link,
                        false,
                        deadline,
                        transport -> transport.txn().Then(gets(ranges)).commit())
                .getGetResponses();
    }

    private static GetResponse get(Link link, Range range, long revision, Deadline deadline) {
        return send(link, false, deadline, transport -> transport.get(range, revision));
    }

    private static Op[] gets(List<Range> ranges) {
        return ranges.stream().map(Range::get).toArray(Op[]::new);
    }

    private static <T> T send(
            Link link, boolean writes, Deadline deadline, Function<Transport, CompletableFuture<T>> call) {
        boolean sent = false;
        try {
            Transport transport = Deadlines.await(link.transport(), deadline, "etcd", false);
            Deadlines.requireTimeLeft(deadline, "etcd");
            link.sent();
            sent = true;
            T reply = Deadlines.await(call.apply(transport), deadline, "etcd", writes);
            link.answered();
            return reply;
        } catch (CountersException e) {
            if (e.getCause() instanceof TimeoutException) {
                link.timedOut();
            }
            throw e;
        } catch (ExecutionException e) {
            if (Failures.isAnswer(e)) {
                link.answered();
            } else if (Failures.isUnfitMember(e)) {
                link.provedUnfit();
            } else {
                link.broke();
            }
            throw Failures.sort(e, writes && sent, link.isLastResort());
        } catch (RejectedExecutionException e) {
            throw Failures.sort(e, writes && sent, link.isLastResort());
        }
    }

    private void checkOpen() {
        if (closed) {
            throw StoreFailures.closed();
        }
    }

    private synchronized Link link() {
        checkOpen();
        if (members != null && (link == null || link.needsReplacing())) {
            retire();
            Members from = members;
            long next = ++turn;
            unfitInARow = link != null && link.isUnfit() ? unfitInARow + 1 : 0;
            link = new Link(
                    CompletableFuture.supplyAsync(() -> from.connect(next), connector), unfitInARow >= from.size() - 1);
        }
        return Objects.requireNonNull(link);
    }

    private void retire() {
        if (members != null && link != null) {
            CompletableFuture<Optional<Transport>> made =
                    link.transport().handle((transport, failure) -> Optional.ofNullable(transport));
            connector.execute(() -> made.join().ifPresent(Transport::close));
        }
    }

    /** Waits for the channels to end. */
    @Override
    public void close() {
        synchronized (this) {
            if (!closed) {
                closed = true;
                retire();
                connector.shutdown();
            }
        }
        DaemonThreads.awaitEnd(connector, Duration.ofSeconds(2));
    }
}
