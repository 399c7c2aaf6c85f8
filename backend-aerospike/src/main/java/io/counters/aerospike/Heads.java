package io.counters.aerospike;

import static io.counters.support.Plan.done;

import com.aerospike.client.AerospikeException;
import com.aerospike.client.BatchRead;
import com.aerospike.client.Key;
import com.aerospike.client.ResultCode;
import com.aerospike.client.exp.Exp;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.counters.spi.Cell;
import io.counters.spi.CellRecord;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Snapshot;
import io.counters.support.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Creates, reads, changes and removes cells by key. */
final class Heads {
    private static final int TRIES = 4;
    /** The same array throughout lets the client send the names of the bins once. */
    private static final String[] CELL_BINS = Layout.cellBins();

    private record Incarnation(String key, long epoch) {}

    private final Requests requests;
    private final Layout layout;
    private final Buckets buckets;
    /** Saves a read before a change with marks. The server checks each watermark, so a stale one only costs time. */
    private final Cache<Incarnation, Long> watermarks =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    Heads(Requests requests, Layout layout, Buckets buckets) {
        this.requests = requests;
        this.layout = layout;
        this.buckets = buckets;
    }

    Plan<Exchange, Cell> create(NewCell wanted) {
        Cell cell = wanted.withNewEpoch();
        return Exchange.of(Requests.insert(layout.head(cell.key()), Layout.newHead(cell)))
                .recover(AerospikeException.class, ifBusy(Optional.empty()))
                .then(inserted -> inserted.isPresent() ? done(Optional.of(cell)) : cell(cell.key()))
                .then(stored -> stored.isPresent() ? done(stored.get()) : create(wanted));
    }

    Plan<Exchange, Map<String, Cell>> cells(Set<String> keys) {
        List<BatchRead> reads = keys.stream()
                .map(key -> new BatchRead(layout.head(key), CELL_BINS))
                .toList();
        return Exchange.ofAll(reads).map(rows -> {
            Map<String, Cell> cells = new HashMap<>();
            for (BatchRead found : rows) {
                String key = found.key.userKey.toString();
                cells.put(key, Layout.decode(found.key, () -> Layout.cell(key, found.record)));
            }
            return cells;
        });
    }

    private Plan<Exchange, Optional<Cell>> cell(String key) {
        return cells(Set.of(key)).map(cells -> Optional.ofNullable(cells.get(key)));
    }

    private Plan<Exchange, Optional<Head>> read(String key) {
        Key id = layout.head(key);
        return Exchange.of(new BatchRead(id, true))
                .map(found -> found.map(record -> Layout.decode(id, () -> Head.decode(key, record))));
    }

    Plan<Exchange, Optional<Head>> read(String key, long epoch) {
        return read(key).map(found -> found.filter(head -> head.cell().epoch() == epoch));
    }

    Plan<Exchange, Boolean> mayHaveMarks(Cell cell) {
        return read(cell.key(), cell.epoch())
                .map(found -> found.filter(
                                head -> head.watermark() > 0 || !head.marks().isEmpty())
                        .isPresent());
    }

    Plan<Exchange, Optional<Snapshot>> snapshot(String key, Set<String> names) {
        return read(key).then(head -> head.isPresent() ? snapshot(head.get(), names) : done(Optional.empty()));
    }

    /** Gives empty if the cell was removed while its buckets were being read. */
    private Plan<Exchange, Optional<Snapshot>> snapshot(Head head, Set<String> names) {
        Cell cell = head.cell();
        Map<String, Mark> marks = new HashMap<>(head.marks());
        marks.keySet().retainAll(names);
        if (head.watermark() == 0 || marks.size() == names.size()) {
            return done(Optional.of(new Snapshot(cell, marks)));
        }
        List<String> others =
                names.stream().filter(name -> !marks.containsKey(name)).toList();
        return buckets.find(cell.key(), cell.epoch(), others)
                .then(spilled -> {
                    marks.putAll(spilled);
                    return marks.size() < names.size() ? cell(cell.key()) : done(Optional.of(cell));
                })
                .map(now -> now.filter(it -> it.epoch() == cell.epoch()).map(it -> new Snapshot(cell, marks)));
    }

    Plan<Exchange, Outcome> apply(Change change) {
        return applyUnread(change)
                .then(outcome -> orRetry(outcome, change, TRIES))
                .recover(AerospikeException.class, ifBusy(new Outcome.Conflict()));
    }

    private Plan<Exchange, Outcome> orRetry(Optional<Outcome> outcome, Change change, int tries) {
        if (outcome.isPresent() || tries == 0) {
            return done(outcome.orElseGet(Outcome.Conflict::new));
        }
        return readAndApply(change).then(next -> orRetry(next, change, tries - 1));
    }

    private Plan<Exchange, Optional<Outcome>> applyUnread(Change change) {
        Set<String> names = change.condition().absentMarks();
        Long watermark =
                names.isEmpty() ? null : watermarks.getIfPresent(new Incarnation(change.key(), change.epoch()));
        if (watermark == null) {
            return send(change, ServerStep.unread(change, 0));
        }
        return buckets.find(change.key(), change.epoch(), names)
                .then(found -> found.values().stream().allMatch(mark -> mark.isExpired(change.time()))
                        ? send(change, ServerStep.unread(change, watermark))
                        : done(Optional.empty()));
    }

    /** Gives empty if the head has changed since the read, by a spill of this call's or by another's doing. */
    private Plan<Exchange, Optional<Outcome>> readAndApply(Change change) {
        return read(change.key(), change.epoch())
                .then(head -> head.isEmpty()
                        ? gone()
                        : snapshot(head.get(), change.condition().absentMarks())
                                .then(found -> found.isEmpty()
                                        ? gone()
                                        : applyTo(head.get(), found.get().marks(), change)));
    }

    private Plan<Exchange, Optional<Outcome>> applyTo(Head head, Map<String, Mark> marks, Change change) {
        if (head.watermark() > 0) {
            watermarks.put(new Incarnation(change.key(), change.epoch()), head.watermark());
        }
        CellRecord.Step step = new CellRecord(head.cell(), head.receipts()).step(change, marks);
        if (!(step instanceof CellRecord.Write write)) {
            return done(Optional.of(step.outcome()));
        }
        if (!write.marks().isEmpty() && head.marks().size() >= Buckets.spillAt(change.writer())) {
            return buckets.spill(head, change.time()).map(spilled -> Optional.empty());
        }
        return send(change, ServerStep.after(change, head, write.next().receipts()));
    }

    private static Plan<Exchange, Optional<Outcome>> gone() {
        return done(Optional.of(new Outcome.Gone()));
    }

    private Plan<Exchange, Optional<Outcome>> send(Change change, ServerStep step) {
        return Exchange.of(Requests.update(layout.head(change.key()), step.filter(), step.operations()))
                .map(reply -> reply.map(step::outcome));
    }

    /** Returns false if the time ran out between the head and its buckets. */
    boolean remove(String key, long epoch, Deadline deadline) {
        boolean present = requests.run(read(key, epoch), deadline).isPresent();
        if (present) {
            List<Key> head = List.of(layout.head(key));
            if (requests.delete(head, Exp.build(Exp.and(Layout.hasEpoch(epoch), Buckets.NEVER_SPILLED)), deadline)
                    > 0) {
                return true;
            }
            requests.delete(head, Exp.build(Layout.hasEpoch(epoch)), deadline);
        }
        try {
            buckets.removeAll(key, epoch, deadline);
            return true;
        } catch (AerospikeException e) {
            if (e.getResultCode() == ResultCode.TIMEOUT) {
                return false;
            }
            // The head's removal has taken effect. A retry finds no head, and shows the failure for what it is.
            e.setInDoubt(present || e.getInDoubt());
            throw e;
        }
    }

    private static <T> Function<AerospikeException, T> ifBusy(T answer) {
        return e -> {
            if (e.getResultCode() == ResultCode.KEY_BUSY && !e.getInDoubt()) {
                return answer;
            }
            throw e;
        };
    }
}
