package io.counters.core.store;

import io.counters.StoreRejectedException;
import io.counters.core.call.Call;
import io.counters.core.call.Calls;
import io.counters.core.call.Context;
import io.counters.core.call.StoreHealth;
import io.counters.core.text.Subject;
import io.counters.core.text.Text;
import io.counters.spi.Cell;
import io.counters.spi.DamagedRecord;
import io.counters.spi.Deadline;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.spi.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Goes through a namespace a page at a time, each a call of its own. A rejected record is named and passed over. */
public record Listings(Subject namespace, Requests requests, Calls calls, StoreHealth health, Context context) {
    private static final Logger LOG = LoggerFactory.getLogger(Listings.class);

    private interface Step<T> {
        T take(Store store, ScanListener listener, Deadline deadline);
    }

    public Listings through(Calls view) {
        return new Listings(namespace, requests, view, health, context);
    }

    /** Returns what {@code visit} makes of each cell under a prefix, expired ones included. */
    public <T> Stream<T> of(String operation, String prefix, Function<Cell, Optional<T>> visit) {
        return CellAccess.<Cell>pages(cursor -> page(operation, prefix, cursor, this::passOver))
                .flatMap(cell -> {
                    try {
                        return visit.apply(cell).stream();
                    } catch (StoreRejectedException e) {
                        passOver(new DamagedRecord(cell.key(), e));
                        return Stream.empty();
                    }
                });
    }

    /** Returns one page of the cells under a prefix. */
    public Page<Cell> page(String operation, String prefix, Optional<String> cursor, ScanListener listener) {
        return step(
                operation,
                "cells",
                listener,
                (store, ofAttempt, deadline) -> store.readableCells(prefix, cursor, ofAttempt, deadline));
    }

    /** Has the store take one step in dropping the expired and orphaned marks under a prefix. */
    public Reclaimed reclaim(
            String operation, String prefix, ReclaimScope scope, Optional<String> cursor, ScanListener listener) {
        Instant now = context.now();
        return step(
                operation,
                "reclaim",
                listener,
                (store, ofAttempt, deadline) -> store.reclaimWithin(prefix, scope, now, cursor, ofAttempt, deadline));
    }

    /** A damaged record is reported once, however many attempts met it. Each attempt's reads count. */
    private <T> T step(String operation, String request, ScanListener listener, Step<T> step) {
        List<DamagedRecord> damaged = new ArrayList<>();
        ScanListener ofAttempt = new ScanListener() {
            @Override
            public void damaged(DamagedRecord record) {
                damaged.add(record);
            }

            @Override
            public void read(int records) {
                listener.read(records);
            }
        };
        T answer = calls.blocking(
                namespace,
                operation,
                call -> requests.retry(call, request, (store, deadline) -> {
                    damaged.clear();
                    return step.take(store, ofAttempt, deadline);
                }));
        damaged.forEach(listener::damaged);
        return answer;
    }

    /** Names the record in a warning and a background error. */
    public void passOver(DamagedRecord record) {
        Call call = calls.background(namespace);
        String what = "the record " + Text.quoted(record.key()) + " was passed over: "
                + record.cause().getMessage();
        LOG.warn("{}", call.describe(what));
        health.backgroundError(call, new StoreRejectedException(what, record.cause()));
    }
}
