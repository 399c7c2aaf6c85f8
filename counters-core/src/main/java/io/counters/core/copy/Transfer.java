package io.counters.core.copy;

import io.counters.core.copy.Found.Counter;
import io.counters.core.copy.MarkWalk.Chunk;
import io.counters.core.copy.Side.Edit;
import io.counters.core.sharded.ShardedRecords;
import io.counters.core.store.CopyTag;
import io.counters.core.store.Expiry;
import io.counters.spi.Cell;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes counters into the target: the root, tagged as started, then the parts, the marks, and the tag that says done.
 * Each write only adds what is missing, so it can be repeated, by this run or the next, and can arrive late. A counter
 * that someone else writes meanwhile is left as it is, for the comparison to report.
 *
 * @param run what tells this call's roots from those of any other
 */
record Transfer(Side source, Side target, String run) {
    /** Returns how many of these counters the target now has in full. It must have none of them, or a part. */
    long write(Map<CounterKey, Counter> counters) {
        List<Match> matches = createParts(createRoots(counters));
        Set<CounterKey> unfinished = new HashSet<>();
        List<Link> links =
                matches.stream().flatMap(match -> match.links().stream()).toList();
        Instant now = source.now();
        // An XDC latch's expiry follows from when its parts were last written. A root gets its date with its tag,
        // unless that date is in the future.
        target.apply(links.stream()
                .filter(link -> CounterKey.of(link.from().key()).isEmpty()
                        || link.from().updatedAt().isAfter(now))
                .filter(link -> link.to().updatedAt().isBefore(link.from().updatedAt()))
                .map(link -> edit(link.from(), link.to(), Condition.NONE, Effect.NONE))
                .toList());
        Set<CounterKey> damaged = MarkWalk.over(
                        source, links, unfinished::contains, chunks -> writeMarks(chunks, unfinished))
                .keySet();
        unfinished.addAll(damaged);
        Effect done = new Effect(false, 0, tags(CopyTag.DONE), List.of(), Optional.empty());
        return target
                .apply(matches.stream()
                        .filter(match -> !unfinished.contains(match.key())
                                && !match.source().isIncomplete())
                        .map(match -> edit(match.source().root(), match.target().root(), Condition.NONE, done)
                                .noLaterThan(now))
                        .toList())
                .stream()
                .filter(Outcome.Applied.class::isInstance)
                .count();
    }

    /** Removes counters of the target's, each in the order of its own deletion, so that it can stop at any step. */
    void remove(List<Counter> counters) {
        // A client that remembers a shard would add to it, though its head had gone.
        List<Counter> sharded = counters.stream().filter(Counter::isSharded).toList();
        Effect deleting = new Effect(false, 0, ShardedRecords.deleting(), List.of(), Optional.empty());
        target.apply(sharded.stream()
                .map(counter -> edit(counter.root(), counter.root(), Condition.NONE, deleting))
                .toList());
        target.remove(partsOf(sharded.stream()));
        // To its waiters, a latch that has lost only its parts may look open.
        target.remove(counters.stream().map(Counter::root).toList());
        target.remove(partsOf(counters.stream().filter(counter -> !counter.isSharded())));
    }

    private static List<Cell> partsOf(Stream<Counter> counters) {
        return counters.flatMap(counter -> counter.parts().values().stream()).toList();
    }

    private List<Match> createRoots(Map<CounterKey, Counter> counters) {
        Iterator<Cell> roots = create(counters, CopyTag.STARTED);
        List<Match> matches = new ArrayList<>();
        counters.forEach((key, counter) -> {
            Match match = new Match(key, counter, new Counter(target.keys(), roots.next(), Map.of()));
            if (match.target().isIncomplete() && Comparison.ofCells(match).isEmpty()) {
                matches.add(match);
            }
        });
        return matches;
    }

    private List<Match> createParts(List<Match> roots) {
        List<NewCell> blanks = new ArrayList<>();
        for (Match match : roots) {
            List<String> keys = match.target().partKeys();
            match.source().parts().forEach((place, part) -> blanks.add(blank(keys.get(place), part, Map.of())));
        }
        Iterator<Cell> created = target.create(blanks).iterator();
        List<Match> matches = new ArrayList<>();
        for (Match root : roots) {
            Map<Integer, Cell> parts = new HashMap<>();
            root.source().parts().keySet().forEach(place -> parts.put(place, created.next()));
            Match match = new Match(
                    root.key(),
                    root.source(),
                    new Counter(target.keys(), root.target().root(), parts));
            if (Comparison.ofCells(match).isEmpty()) {
                matches.add(match);
            }
        }
        return matches;
    }

    private void writeMarks(List<Chunk> chunks, Set<CounterKey> unfinished) {
        Instant now = source.now();
        List<Chunk> open = chunks.stream()
                .map(chunk -> new Chunk(
                        chunk.link(),
                        chunk.marks().stream()
                                .filter(mark -> !mark.isExpired(now))
                                .toList()))
                .filter(chunk -> !chunk.marks().isEmpty())
                .toList();
        while (!open.isEmpty()) {
            List<Edit> edits =
                    open.stream().map(chunk -> marking(chunk).noLaterThan(now)).toList();
            List<Outcome> outcomes = target.apply(edits);
            List<Chunk> again = new ArrayList<>();
            for (int i = 0; i < open.size(); i++) {
                Chunk chunk = open.get(i);
                Instant time = edits.get(i).time();
                if (outcomes.get(i) instanceof Outcome.Refused refused
                        && refused.found().cell().value() == chunk.link().to().value()
                        && !refused.found().cell().isExpired(time)) {
                    // An earlier attempt wrote some of them.
                    Map<String, Mark> there = refused.found().marks();
                    List<Mark> rest = chunk.marks().stream()
                            .filter(mark -> {
                                Mark found = there.get(mark.name());
                                return found == null || found.isExpired(time);
                            })
                            .toList();
                    if (!rest.isEmpty()) {
                        again.add(new Chunk(chunk.link(), rest));
                    }
                } else if (!(outcomes.get(i) instanceof Outcome.Applied)) {
                    unfinished.add(chunk.link().owner());
                }
            }
            open = again;
        }
    }

    /** Results are sent as offsets from the value, so that is pinned. */
    private static Edit marking(Chunk chunk) {
        long value = chunk.link().to().value();
        List<Mark> offsets =
                chunk.marks().stream().map(mark -> mark.shiftedBy(-value)).toList();
        return edit(
                chunk.link().from(),
                chunk.link().to(),
                new Condition(value, value, Map.of(), chunk.names()),
                new Effect(false, 0, Map.of(), offsets, Optional.empty()));
    }

    /**
     * Creates or raises sequences in place, so that at no moment is one absent or lower, and returns how many it wrote.
     * A sequence is whole from its creation on.
     */
    long raise(Map<CounterKey, Counter> sequences) {
        Iterator<Cell> stored = create(sequences, CopyTag.DONE);
        List<Edit> edits = new ArrayList<>();
        long written = 0;
        for (Counter sequence : sequences.values()) {
            Cell from = sequence.root();
            Cell to = stored.next();
            boolean created = to.attribute(Counter.RUN).equals(run);
            // A creation cannot carry the time of the last write, and an earlier run may have got no further.
            boolean undated = to.value() == from.value() && to.updatedAt().isBefore(from.updatedAt());
            if (created || undated || to.value() < from.value()) {
                written++;
                edits.add(edit(
                        from,
                        to,
                        new Condition(Long.MIN_VALUE, from.value(), Map.of(), Set.of()),
                        new Effect(true, from.value(), tags(CopyTag.DONE), List.of(), Optional.empty())));
            }
        }
        target.apply(edits);
        return written;
    }

    private Iterator<Cell> create(Map<CounterKey, Counter> counters, String tag) {
        return target.create(counters.entrySet().stream()
                        .map(entry -> blank(
                                entry.getKey().in(target.keys()),
                                entry.getValue().root(),
                                tags(tag)))
                        .toList())
                .iterator();
    }

    private Map<String, String> tags(String tag) {
        return Map.of(CopyTag.ATTRIBUTE, tag, Counter.RUN, run);
    }

    private static NewCell blank(String key, Cell from, Map<String, String> tags) {
        Map<String, String> attributes = new HashMap<>(from.attributes());
        attributes.putAll(tags);
        return new NewCell(key, from.value(), attributes, from.createdAt(), from.expiresAt());
    }

    /** Dated as the source's last write, which the target's cell thereby takes over. */
    private static Edit edit(Cell from, Cell to, Condition condition, Effect effect) {
        return new Edit(
                to, from.expiresAt().isPresent() ? Expiry.backdated(from) : from.updatedAt(), condition, effect);
    }
}
