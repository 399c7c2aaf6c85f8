package io.counters.core.copy;

import io.counters.StoreRejectedException;
import io.counters.core.store.CellAccess;
import io.counters.spi.ItemResult;
import io.counters.spi.Mark;
import io.counters.spi.Page;
import io.counters.spi.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Goes through the marks of many cells side by side, holding a page of each at most. */
final class MarkWalk {
    private static final int CELLS_AT_ONCE = 64;

    /** As many marks as one change or one lookup can name. */
    record Chunk(Link link, List<Mark> marks) {
        Set<String> names() {
            return marks.stream().map(Mark::name).collect(Collectors.toSet());
        }
    }

    private static final class Cursor {
        private final Link link;
        private final Queue<List<Mark>> chunks = new ArrayDeque<>();
        private Optional<String> next = Optional.empty();
        private boolean lastPage;

        Cursor(Link link) {
            this.link = link;
        }
    }

    private MarkWalk() {}

    /**
     * Visits the marks of each link's {@code from} cell, in rounds of one chunk a cell. Expired ones are among them.
     *
     * @param isSettled whether a counter's other marks are no longer wanted
     * @return the counters that have a mark which cannot be read
     */
    static Map<CounterKey, StoreRejectedException> over(
            Side side, List<Link> links, Predicate<CounterKey> isSettled, Consumer<List<Chunk>> visit) {
        Map<CounterKey, StoreRejectedException> damaged = new HashMap<>();
        Predicate<Cursor> isOver = cursor -> (cursor.lastPage && cursor.chunks.isEmpty())
                || damaged.containsKey(cursor.link.owner())
                || isSettled.test(cursor.link.owner());
        for (List<Link> group : CellAccess.chunks(side.withMarks(links), CELLS_AT_ONCE)) {
            List<Cursor> open = new ArrayList<>(group.stream().map(Cursor::new).toList());
            open.removeIf(isOver);
            while (!open.isEmpty()) {
                turnPages(
                        side,
                        open.stream().filter(cursor -> cursor.chunks.isEmpty()).toList(),
                        damaged);
                List<Chunk> round = new ArrayList<>();
                for (Cursor cursor : open) {
                    if (!cursor.chunks.isEmpty()) {
                        round.add(new Chunk(cursor.link, cursor.chunks.remove()));
                    }
                }
                visit.accept(round);
                open.removeIf(isOver);
            }
        }
        return damaged;
    }

    private static void turnPages(Side side, List<Cursor> cursors, Map<CounterKey, StoreRejectedException> damaged) {
        List<ItemResult<Page<Mark>>> pages = side.marks(cursors.stream()
                .map(cursor -> new Side.MarksFrom(cursor.link.from(), cursor.next))
                .toList());
        for (int i = 0; i < cursors.size(); i++) {
            Cursor cursor = cursors.get(i);
            try {
                Page<Mark> page = pages.get(i).get();
                cursor.chunks.addAll(CellAccess.chunks(page.items(), Store.MAX_MARKS));
                cursor.next = page.next();
                cursor.lastPage = page.next().isEmpty();
            } catch (StoreRejectedException e) {
                damaged.put(cursor.link.owner(), e);
            }
        }
    }
}
