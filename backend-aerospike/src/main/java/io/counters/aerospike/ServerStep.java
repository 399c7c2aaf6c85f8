package io.counters.aerospike;

import static com.aerospike.client.cdt.MapReturnType.COUNT;
import static com.aerospike.client.cdt.MapReturnType.NONE;
import static io.counters.aerospike.Layout.ATTRIBUTES;
import static io.counters.aerospike.Layout.CREATED;
import static io.counters.aerospike.Layout.EXPIRES;
import static io.counters.aerospike.Layout.FLOOR;
import static io.counters.aerospike.Layout.MARKS;
import static io.counters.aerospike.Layout.ORDERED;
import static io.counters.aerospike.Layout.RECEIPTS;
import static io.counters.aerospike.Layout.UPDATED;
import static io.counters.aerospike.Layout.VALUE;
import static io.counters.aerospike.Layout.WATERMARK;

import com.aerospike.client.Bin;
import com.aerospike.client.Operation;
import com.aerospike.client.Record;
import com.aerospike.client.Value;
import com.aerospike.client.cdt.CTX;
import com.aerospike.client.cdt.ListPolicy;
import com.aerospike.client.cdt.ListReturnType;
import com.aerospike.client.cdt.MapOperation;
import com.aerospike.client.cdt.MapPolicy;
import com.aerospike.client.cdt.MapReturnType;
import com.aerospike.client.command.ParticleType;
import com.aerospike.client.exp.Exp;
import com.aerospike.client.exp.ExpOperation;
import com.aerospike.client.exp.ExpReadFlags;
import com.aerospike.client.exp.ExpWriteFlags;
import com.aerospike.client.exp.Expression;
import com.aerospike.client.exp.ListExp;
import com.aerospike.client.exp.MapExp;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import io.counters.spi.Outcome;
import io.counters.spi.Receipts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The writing half of {@link io.counters.spi.CellRecord#step} as one {@code operate()}: a filter that passes only if
 * the change is to apply, and the operations that apply it. Why a filter failed is found out by reading.
 */
final class ServerStep {
    // When to stop and ask Receipts.pruned, which alone decides what goes.
    private static final int MOST_RECEIPTS = 500;
    private static final Duration RECEIPT_AGE = Duration.ofMinutes(10);

    private static final String BEFORE = "before";
    private static final Operation READ_BEFORE =
            ExpOperation.read(BEFORE, Exp.build(Exp.intBin(VALUE)), ExpReadFlags.DEFAULT);
    /** A bin of another type, or a missing one, fails a filter that looks at it. These are not always looked at. */
    private static final Exp UNDAMAGED = Exp.expr(Exp.build(Exp.and(
            hasType(ParticleType.MAP, ATTRIBUTES, MARKS),
            hasType(ParticleType.INTEGER, VALUE, CREATED, UPDATED, FLOOR, WATERMARK),
            Exp.or(Exp.not(Exp.binExists(EXPIRES)), hasType(ParticleType.INTEGER, EXPIRES)))));

    private final Change change;
    private final List<Exp> guards = new ArrayList<>();
    private final List<Operation> operations = new ArrayList<>();

    /** For a head that was not read. The caller knew the watermark before it found no live mark in the buckets. */
    static ServerStep unread(Change change, long watermark) {
        Exp receipts = Exp.mapBin(RECEIPTS);
        Exp stale = Exp.val(List.of(change.time().minus(RECEIPT_AGE).toEpochMilli() * 1000));
        Exp nothingToPrune = Exp.and(
                Exp.lt(MapExp.size(receipts), Exp.val(MOST_RECEIPTS)),
                isZero(MapExp.getByValueRange(COUNT, null, stale, receipts)));
        return new ServerStep(change, nothingToPrune, OptionalLong.empty(), watermark, Set.of());
    }

    /** For a head on which the pure step chose to write, leaving these receipts. */
    static ServerStep after(Change change, Head head, Receipts next) {
        boolean prunes =
                !next.byWriter().keySet().containsAll(head.receipts().byWriter().keySet());
        OptionalLong floor = prunes ? OptionalLong.of(next.floor()) : OptionalLong.empty();
        return new ServerStep(
                change, Exp.val(true), floor, head.watermark(), head.marks().keySet());
    }

    private ServerStep(Change change, Exp admitsWriter, OptionalLong floor, long watermark, Set<String> seenInHead) {
        this.change = change;
        guards.add(Layout.hasEpoch(change.epoch()));
        guards.add(UNDAMAGED);
        operations.add(READ_BEFORE);
        floor.ifPresent(this::pruneReceipts);
        writeReceipt(admitsWriter);
        if (!change.fence()) {
            guardCell(change.condition());
            guardMarks(watermark, seenInHead);
            writeEffect(change.effect());
        }
    }

    Expression filter() {
        return Exp.build(Exp.and(guards.toArray(Exp[]::new)));
    }

    List<Operation> operations() {
        return operations;
    }

    Outcome outcome(Record reply) {
        return change.fence() ? new Outcome.Voided() : new Outcome.Applied(reply.getLong(BEFORE));
    }

    /** Dropping every receipt up to a floor is safe whatever was written since the read. */
    private void pruneReceipts(long floor) {
        operations.add(MapOperation.removeByValueRange(RECEIPTS, null, Value.get(List.of(floor + 1)), NONE));
        write(FLOOR, Exp.max(Exp.intBin(FLOOR), Exp.val(floor)));
    }

    private void writeReceipt(Exp admitsWriter) {
        Exp receipts = Exp.mapBin(RECEIPTS);
        Exp writer = Exp.val(change.writer());
        Exp sequence = Exp.val(change.sequence());
        Exp last = ListExp.getByIndex(
                ListReturnType.VALUE, Exp.Type.INT, Exp.val(0), receipts, CTX.mapKey(Value.get(change.writer())));
        guards.add(Exp.cond(
                isZero(MapExp.getByKey(COUNT, Exp.Type.INT, writer, receipts)),
                Exp.and(Exp.gt(sequence, Exp.intBin(FLOOR)), admitsWriter),
                Exp.gt(sequence, last)));
        Exp voided = Exp.val(List.of(change.sequence()));
        Exp receipt = change.fence() ? voided : ListExp.append(ListPolicy.Default, Exp.intBin(VALUE), voided);
        write(RECEIPTS, MapExp.put(ORDERED, writer, receipt, receipts));
    }

    private void guardCell(Condition condition) {
        Exp now = Exp.val(change.time().toEpochMilli());
        guards.add(Exp.cond(Exp.binExists(EXPIRES), Exp.gt(Exp.intBin(EXPIRES), now), Exp.val(true)));
        guards.add(Exp.ge(Exp.intBin(VALUE), Exp.val(condition.low())));
        guards.add(Exp.le(Exp.intBin(VALUE), Exp.val(condition.high())));
        Exp stored = Exp.mapBin(ATTRIBUTES);
        condition
                .attributes()
                .forEach((name, text) -> guards.add(
                        text.isEmpty()
                                ? isZero(MapExp.getByKey(COUNT, Exp.Type.INT, Exp.val(name), stored))
                                : Exp.eq(
                                        MapExp.getByKey(MapReturnType.VALUE, Exp.Type.STRING, Exp.val(name), stored),
                                        Exp.val(text))));
    }

    /** While the watermark stands, a mark seen expired in the head is unchanged, and a new one can only be there. */
    private void guardMarks(long watermark, Set<String> seenInHead) {
        Set<String> names = change.condition().absentMarks();
        if (names.isEmpty()) {
            return;
        }
        guards.add(Exp.eq(Exp.intBin(WATERMARK), Exp.val(watermark)));
        List<String> unseen =
                names.stream().filter(name -> !seenInHead.contains(name)).toList();
        if (!unseen.isEmpty()) {
            guards.add(isZero(MapExp.getByKeyList(COUNT, Exp.val(unseen), Exp.mapBin(MARKS))));
        }
        if (unseen.size() < names.size()) {
            operations.add(Operation.add(new Bin(WATERMARK, 1)));
        }
    }

    private void writeEffect(Effect effect) {
        if (!effect.marks().isEmpty()) {
            guards.add(Exp.lt(MapExp.size(Exp.mapBin(MARKS)), Exp.val(Buckets.spillAt(change.writer()))));
            write(MARKS, MapExp.putItems(ORDERED, marks(effect.marks()), Exp.mapBin(MARKS)));
        }
        effect.attributes()
                .forEach((name, text) -> operations.add(
                        MapOperation.put(MapPolicy.Default, ATTRIBUTES, Value.get(name), Value.get(text))));
        effect.expiresAt()
                .map(at -> Exp.val(at.toEpochMilli()))
                .ifPresent(at ->
                        write(EXPIRES, Exp.cond(Exp.binExists(EXPIRES), Exp.max(Exp.intBin(EXPIRES), at), at)));
        write(UPDATED, Exp.max(Exp.intBin(UPDATED), Exp.val(change.time().toEpochMilli())));
        // Last, since the receipt and the marks are computed from the value before.
        Bin amount = new Bin(VALUE, effect.amount());
        operations.add(effect.assigns() ? Operation.put(amount) : Operation.add(amount));
    }

    /** Builds the map of new marks by halves, so that the expression stays shallow and little is copied. */
    private static Exp marks(List<Mark> marks) {
        if (marks.stream().allMatch(mark -> mark.result().isEmpty())) {
            Map<String, List<?>> literal = new HashMap<>();
            marks.forEach(mark -> literal.put(mark.name(), Layout.encode(mark)));
            return Exp.val(literal);
        }
        if (marks.size() > 1) {
            int half = marks.size() / 2;
            return MapExp.putItems(ORDERED, marks(marks.subList(0, half)), marks(marks.subList(half, marks.size())));
        }
        Mark mark = marks.get(0);
        Exp result = Exp.add(Exp.intBin(VALUE), Exp.val(mark.result().getAsLong()));
        Exp stored = ListExp.append(
                ListPolicy.Default, result, Exp.val(Layout.encode(mark).subList(0, 2)));
        return MapExp.put(ORDERED, Exp.val(mark.name()), stored, Exp.val(new TreeMap<>()));
    }

    private void write(String bin, Exp value) {
        operations.add(ExpOperation.write(bin, Exp.build(value), ExpWriteFlags.DEFAULT));
    }

    private static Exp hasType(int type, String... bins) {
        return Stream.of(bins)
                .map(bin -> Exp.eq(Exp.binType(bin), Exp.val(type)))
                .reduce(Exp::and)
                .orElseThrow();
    }

    private static Exp isZero(Exp count) {
        return Exp.eq(count, Exp.val(0));
    }
}
