package io.counters.core.sharded;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.CounterNotWritableException;
import io.counters.CounterStatus;
import io.counters.ShardedCounterOptions;
import io.counters.core.call.Call;
import io.counters.core.store.Expiry;
import io.counters.core.store.Keys;
import io.counters.core.store.Site;
import io.counters.core.write.Draft;
import io.counters.core.write.IfAbsent;
import io.counters.core.write.Operation;
import io.counters.spi.Cell;
import io.counters.spi.NewCell;
import io.counters.spi.StoredFormat;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * A sharded counter's head cell. Its value is the number of shards, so that an operator can edit it.
 *
 * @param shards how many shards plain adds spread over
 * @param opened a writer raises this above a shard's index before creating that shard, so reads cover this many and
 *     shrinking moves no data
 * @param ring how many shards keyed adds hash over; fixed at creation, so that resizing cannot move a key
 * @param term rises with each change of status; a shard sealed in a later term than a writer knows refuses it
 * @param resets how many resets have finished; with the epoch it names the generation that shards belong to
 * @param site the site that writes the counter
 * @param expiresAt the counter's expiry, which each shard carries too
 * @param declaredExpired whether a client has seen the expiry pass, and started the deletion for that reason
 */
record Head(
        long epoch,
        int shards,
        int opened,
        int ring,
        CounterStatus status,
        long term,
        long resets,
        Site site,
        Optional<Instant> expiresAt,
        boolean declaredExpired) {
    private static final String OPENED = "opened";
    private static final String RING = "ring";

    /** Takes the place of {@link #RING}, so that the first release rejects a counter that it would miscount. */
    private static final String EXPIRING_RING = "expiring-ring";

    static final String STATUS = "status";
    private static final String TERM = "term";
    private static final String RESETS = "resets";
    private static final int USUAL_RING = 16;

    static String key(Keys keys, String name) {
        return keys.of(Keys.Kind.SHARDED, name);
    }

    static NewCell blank(String key, ShardedCounterOptions options, Instant now) {
        return blank(key, options, ring(options), now);
    }

    static int ring(ShardedCounterOptions options) {
        return Math.max(options.shards(), Math.min(USUAL_RING, options.maxShards()));
    }

    static NewCell blank(String key, ShardedCounterOptions options, int ring, Instant now) {
        Optional<Instant> expiresAt = options.expireAfterCreate().map(now::plus);
        Map<String, String> attributes = Map.of(
                OPENED,
                "0",
                expiresAt.isPresent() ? EXPIRING_RING : RING,
                Integer.toString(ring),
                STATUS,
                CounterStatus.AVAILABLE.name(),
                TERM,
                "0",
                RESETS,
                "0");
        return new NewCell(key, options.shards(), attributes, now, expiresAt);
    }

    static Head of(Cell cell) {
        return parse(cell.epoch(), cell.value(), cell.expiresAt(), cell::attribute);
    }

    /** Reads the head, which makes the draft's change depend on all of it. */
    static Head of(Draft draft) {
        return parse(draft.epoch(), draft.pinnedValue(), draft.expiresAt(), draft::attribute);
    }

    private static Head parse(long epoch, long value, Optional<Instant> expiresAt, UnaryOperator<String> attribute) {
        String ring = attribute.apply(attribute.apply(RING).isEmpty() ? EXPIRING_RING : RING);
        return StoredFormat.decode(() -> new Head(
                epoch,
                // A hand edit may be anything, and must not stop the counting.
                (int) Math.max(1, Math.min(ShardedCounterOptions.SHARD_LIMIT, value)),
                Objects.checkIndex(Integer.parseInt(attribute.apply(OPENED)), ShardedCounterOptions.SHARD_LIMIT + 1),
                Objects.checkIndex(Integer.parseInt(ring) - 1, ShardedCounterOptions.SHARD_LIMIT) + 1,
                CounterStatus.valueOf(attribute.apply(STATUS)),
                Long.parseLong(attribute.apply(TERM)),
                Long.parseLong(attribute.apply(RESETS)),
                Site.ofStamp(attribute.apply(Site.STAMP)),
                expiresAt,
                expiresAt.isPresent() && !attribute.apply(Expiry.ATTRIBUTE).isEmpty()));
    }

    /** Returns an operation that reads or changes the head, and gives nothing if it is absent. */
    static Operation<Optional<Head>> ifPresent(BiConsumer<Head, Draft> change) {
        return Operation.of(
                draft -> {
                    change.accept(of(draft), draft);
                    return Optional.of(of(draft));
                },
                now -> new IfAbsent.Answer<>(Optional.empty()));
    }

    static Operation<Optional<Head>> find() {
        return ifPresent((head, draft) -> {});
    }

    String generation() {
        return Long.toHexString(epoch) + "-" + resets;
    }

    /** Returns whether this generation's shards are being removed, so that they count for nothing. */
    boolean isClearing() {
        return status == CounterStatus.RESETTING || status == CounterStatus.DELETING;
    }

    /** Returns whether the counter has expired by this clock, or by another client's that has said so. */
    boolean hasExpired(Instant now) {
        return declaredExpired || (expiresAt.isPresent() && !expiresAt.get().isAfter(now));
    }

    /** Returns whether the shards of the other head's generation still count. */
    boolean continues(Head other) {
        return epoch == other.epoch && resets == other.resets && !isClearing();
    }

    String shardKey(Keys keys, String name, int index) {
        return shardKey(keys, generation(), name, index);
    }

    static String shardKey(Keys keys, String generation, String name, int index) {
        return keys.of(Keys.Kind.SHARD, generation + "." + index, name);
    }

    List<String> shardKeys(Keys keys, String name) {
        return IntStream.range(0, opened)
                .mapToObj(index -> shardKey(keys, name, index))
                .toList();
    }

    boolean owns(Cell shard) {
        return Keys.address(shard).part().startsWith(generation() + ".");
    }

    /** Returns a key's shard. The hash is part of the stored format. */
    int shardOf(String idempotencyKey) {
        CRC32C hash = new CRC32C();
        hash.update(idempotencyKey.getBytes(UTF_8));
        return (int) (hash.getValue() % ring);
    }

    /** Returns the attribute to write so that reads cover this shard, and its likely neighbours with it. */
    Map.Entry<String, String> covering(int index) {
        return Map.entry(OPENED, Integer.toString(index < shards ? shards : Math.max(ring, index + 1)));
    }

    void moveTo(CounterStatus next, Draft draft) {
        withStatus(next).forEach(draft::setAttribute);
    }

    private Map<String, String> withStatus(CounterStatus next) {
        return Map.of(STATUS, next.name(), TERM, Long.toString(term + 1));
    }

    void declareExpired(Draft draft) {
        draft.setAttribute(Expiry.ATTRIBUTE, expiresAt.orElseThrow().toString());
        moveTo(CounterStatus.DELETING, draft);
    }

    /** Returns the attributes to write when a reset has finished. */
    Map<String, String> nextGeneration() {
        Map<String, String> attributes = new HashMap<>(withStatus(CounterStatus.AVAILABLE));
        attributes.put(RESETS, Long.toString(resets + 1));
        attributes.put(OPENED, "0");
        return attributes;
    }

    CounterNotWritableException notWritable(Call call) {
        return new CounterNotWritableException(call.describe(
                switch (status) {
                    case RESETTING -> "it is being reset; try again when that has finished";
                    case DELETING -> "it is being deleted; try again when that has finished";
                    case READ_ONLY, AVAILABLE -> "it is read-only; the admin's setReadOnly can make it writable";
                }));
    }
}
