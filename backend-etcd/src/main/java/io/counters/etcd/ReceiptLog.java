package io.counters.etcd;

import io.counters.CountersException;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.Outcome;
import io.counters.spi.Receipt;
import io.counters.spi.Receipts;
import io.counters.support.Plan;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.op.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers repeated changes from their receipts, and prunes the receipts. */
final class ReceiptLog {
    private static final Logger LOG = LoggerFactory.getLogger(ReceiptLog.class);

    private final EtcdConnection connection;
    private final Keys keys;

    ReceiptLog(EtcdConnection connection, Keys keys) {
        this.connection = connection;
        this.keys = keys;
    }

    /** Returns what became of the change that left this receipt. */
    Outcome settle(Change change, View view, Deadline deadline) {
        StoredReceipt receipt = view.receipt();
        if (receipt.added().isEmpty()) {
            return receipt.receipt().outcome();
        }
        return connection
                .readAt(receipt.revision(), keys.cell(change.key()), deadline)
                .flatMap(entries -> StoredCell.parse(change.key(), entries))
                .<Outcome>map(then -> new Outcome.Applied(
                        then.cell().value() - receipt.added().getAsLong()))
                .orElseGet(() -> forgotten(change, view, deadline));
    }

    Outcome forgotten(Change change, View view, Deadline deadline) {
        return new Outcome.Forgotten(
                connection.read(keys.receipts(change.key(), change.epoch()), deadline).getKvs().stream()
                        .mapToLong(entry -> StoredReceipt.parse(entry).sequence())
                        .reduce(view.stored().floor().sequence(), Math::max));
    }

    /** Drops the oldest of the receipts that a new writer found. Its change has applied, so this never fails. */
    Plan<Exchange, Outcome> prune(Change change, StoredCell stored, List<KeyValue> entries, Outcome outcome) {
        Plan<Exchange, Outcome> done = Plan.done(outcome);
        Optional<GuardedWrite> pruning;
        try {
            pruning = pruning(change, stored, entries);
        } catch (CountersException e) {
            leaveToNextWriter(e);
            return done;
        }
        if (pruning.isEmpty()) {
            return done;
        }
        return Exchange.write(pruning.get(), reply -> {
            if (reply instanceof ItemResult.Failed<?> failed) {
                leaveToNextWriter(failed.failure());
            }
            return done;
        });
    }

    private Optional<GuardedWrite> pruning(Change change, StoredCell stored, List<KeyValue> entries) {
        List<KeyValue> dropped = stale(change, stored, entries);
        if (dropped.isEmpty()) {
            return Optional.empty();
        }
        long cut = StoredReceipt.parse(dropped.get(dropped.size() - 1)).sequence();
        ByteSequence floor = keys.part(change.key(), Keys.FLOOR);
        List<Op> ops = new ArrayList<>();
        ops.add(Ops.put(floor, Long.toString(Math.max(cut, stored.floor().sequence()))));
        dropped.forEach(entry -> ops.add(Ops.deleteIfUnchanged(entry)));
        return Optional.of(new GuardedWrite(
                List.of(
                        Ops.createdAt(keys.part(change.key(), Keys.HEAD), stored.headCreated()),
                        Ops.modifiedAt(floor, stored.floor().revision())),
                ops,
                List.of()));
    }

    private static void leaveToNextWriter(CountersException failure) {
        LOG.debug("Left the pruning of receipts to the next new writer", failure);
    }

    private static List<KeyValue> stale(Change change, StoredCell stored, List<KeyValue> entries) {
        Map<Long, Receipt> byWriter = new HashMap<>();
        entries.forEach(entry ->
                byWriter.put(Keys.writerOf(entry), StoredReceipt.parse(entry).receipt()));
        Receipts kept = new Receipts(byWriter, stored.floor().sequence()).pruned(change.time());
        return entries.stream()
                .filter(entry -> !kept.byWriter().containsKey(Keys.writerOf(entry)))
                .sorted(Comparator.comparingLong(
                        entry -> StoredReceipt.parse(entry).sequence()))
                .limit(EtcdConnection.BATCH)
                .toList();
    }
}
