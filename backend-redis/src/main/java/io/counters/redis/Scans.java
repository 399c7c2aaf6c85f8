package io.counters.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.support.Cursors;
import io.counters.support.Damage;
import io.counters.support.ReclaimRules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lists and reclaims, in the order of the keys. It reads the indexes, and never walks the database. */
record Scans(Router router, Layout layout) {
    /** Makes pages of about 250 cells. */
    private static final int CELLS_PER_GROUP = 10;

    private static final int MARKS_PER_PAGE = 1_000;
    private static final byte[] START = {};

    Page<Cell> cells(String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline) {
        Page<String> keys = keys(prefix, cursor, listener, deadline);
        Map<String, Request> reads = ask(keys.items(), key -> layout.read(key, Set.of()), deadline);
        List<Cell> cells = Damage.readable(reads.keySet(), key -> key, listener, key -> cell(key, reads)).stream()
                .flatMap(Optional::stream)
                .toList();
        listener.read(reads.size() - cells.size());
        return new Page<>(cells, keys.next());
    }

    Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        Request read = layout.read(
                key, cursor.map(Cursors::parts).orElse(List.of(START)).get(0), MARKS_PER_PAGE);
        router.send(List.of(read), deadline);
        boolean lives = layout.cell(key, read.reply())
                .filter(cell -> cell.epoch() == epoch)
                .isPresent();
        List<byte[]> stored = lives ? Layout.storedMarks(read.reply()) : List.of();
        return new Page<>(
                stored.stream().map(mark -> layout.mark(key, mark)).toList(),
                Cursors.next(stored, MARKS_PER_PAGE, last -> Cursors.of(Layout.afterMark(last))));
    }

    /** A cursor has a second part while it is within one cell's marks. */
    Reclaimed reclaim(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        List<byte[]> place = cursor.map(Cursors::parts).orElse(List.of());
        boolean within = place.size() == 2;
        Page<String> keys = within
                ? new Page<>(List.of(Replies.text(place.get(0))), after(place.get(0)))
                : keys(prefix, cursor, listener, deadline);
        listener.read(keys.items().size());

        Map<String, Request> reads = new LinkedHashMap<>();
        Optional<String> next = keys.next();
        long marks = 0;
        for (var counted : ask(keys.items(), layout::countMarks, deadline).entrySet()) {
            String key = counted.getKey();
            if (marks >= MARKS_PER_PAGE) {
                next = Optional.of(Cursors.of(key.getBytes(UTF_8)));
                break;
            }
            Optional<Long> count = Damage.passOver(
                    () -> key, listener, () -> Replies.number(counted.getValue().reply()));
            marks += count.orElse(0L);
            count.ifPresent(its -> reads.put(
                    key,
                    its == 0
                            ? layout.read(key, Set.of())
                            : layout.read(key, within ? place.get(1) : START, MARKS_PER_PAGE)));
        }
        send(reads.values(), deadline);

        ReclaimRules rules = new ReclaimRules(reads.keySet(), key -> cell(key, reads), scope, listener);
        List<Request> removals = new ArrayList<>();
        for (String key : reads.keySet().stream().filter(rules::covers).toList()) {
            List<byte[]> stored = Layout.storedMarks(reply(key, reads));
            listener.read(stored.size());
            List<byte[]> expired = stored.stream()
                    .filter(mark -> Damage.passOver(() -> key, listener, () -> layout.mark(key, mark))
                            .filter(found -> found.isExpired(now))
                            .isPresent())
                    .toList();
            if (!expired.isEmpty()) {
                removals.add(layout.removeMarks(key, expired));
            } else if (reply(key, reads) == null && scope.coversLeftovers(key, 0)) {
                // Only eviction or a deletion by hand leaves these, and their epoch went with the cell.
                removals.add(layout.remove(key, OptionalLong.empty()));
            }
            if (stored.size() == MARKS_PER_PAGE) {
                next = Optional.of(Cursors.of(key.getBytes(UTF_8), Layout.afterMark(stored.get(MARKS_PER_PAGE - 1))));
                break;
            }
        }
        return new Reclaimed(remove(removals, deadline), next);
    }

    private long remove(List<Request> removals, Deadline deadline) {
        if (removals.isEmpty()) {
            return 0;
        }
        router.send(removals, deadline);
        long removed = 0;
        List<CountersException> failures = new ArrayList<>();
        for (Request removal : removals) {
            try {
                removed += Replies.number(removal.reply());
            } catch (CountersException e) {
                failures.add(e);
            }
        }
        if (failures.isEmpty()) {
            return removed;
        }
        CountersException first = failures.get(0);
        throw removed > 0 || failures.stream().anyMatch(OutcomeUnknownException.class::isInstance)
                ? new OutcomeUnknownException(first.getMessage() + "; removals of the step may have been made", first)
                : first;
    }

    /** Merges the next few keys of every index, as far as it has them all. */
    private Page<String> keys(String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline) {
        byte[] from = cursor.map(Cursors::parts)
                .orElse(List.of(prefix.getBytes(UTF_8)))
                .get(0);
        List<Request> lists = IntStream.range(0, Layout.GROUPS)
                .mapToObj(group -> layout.listCells(group, from, Cursors.endOf(prefix), CELLS_PER_GROUP))
                .toList();
        send(lists, deadline);
        NavigableSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
        NavigableSet<byte[]> cutShortAt = new TreeSet<>(Arrays::compareUnsigned);
        for (Request list : lists) {
            // Every page meets a damaged index, and the first names it.
            ScanListener told = cursor.isEmpty() ? listener : damaged -> {};
            List<?> entries = Damage.passOver(() -> layout.indexKey(list.group), told, () -> Replies.list(list.reply()))
                    .orElse(List.of());
            entries.forEach(entry -> keys.add((byte[]) entry));
            if (entries.size() == CELLS_PER_GROUP) {
                cutShortAt.add((byte[]) entries.get(CELLS_PER_GROUP - 1));
            }
        }
        Set<byte[]> complete = cutShortAt.isEmpty() ? keys : keys.headSet(cutShortAt.first(), true);
        return new Page<>(
                complete.stream().map(Replies::text).toList(),
                cutShortAt.isEmpty() ? Optional.empty() : after(cutShortAt.first()));
    }

    private static Optional<String> after(byte[] key) {
        return Optional.of(Cursors.of(Cursors.after(key)));
    }

    private Map<String, Request> ask(List<String> keys, Function<String, Request> request, Deadline deadline) {
        Map<String, Request> requests = new LinkedHashMap<>();
        keys.forEach(key -> requests.put(key, request.apply(key)));
        send(requests.values(), deadline);
        return requests;
    }

    /** Throws any failure but a record's, so that what a reply throws afterward is damage. */
    private void send(Collection<Request> requests, Deadline deadline) {
        router.send(List.copyOf(requests), deadline);
        requests.forEach(Request::requireAnswer);
    }

    private Optional<Cell> cell(String key, Map<String, Request> reads) {
        return layout.cell(key, reply(key, reads));
    }

    private static @Nullable Object reply(String key, Map<String, Request> reads) {
        return Objects.requireNonNull(reads.get(key)).reply();
    }
}
