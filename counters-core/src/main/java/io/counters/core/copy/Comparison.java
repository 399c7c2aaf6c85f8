package io.counters.core.copy;

import io.counters.CopyMismatch.Reason;
import io.counters.StoreRejectedException;
import io.counters.core.copy.Found.Counter;
import io.counters.core.copy.MarkWalk.Chunk;
import io.counters.core.store.CopyTag;
import io.counters.core.store.Keys;
import io.counters.core.text.Text;
import io.counters.spi.Cell;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.spi.Mark;
import io.counters.spi.Snapshot;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Compares counters that both sides have. Where the target's is still being copied, it may lack parts, marks and
 * progress, and differs only by what the source's does not have.
 */
record Comparison(Side source, Side target) {
    /** Returns the first difference of each counter that has one, as {@code DIFFERS} or {@code DAMAGED}. */
    Map<CounterKey, Mismatch> of(List<Match> matches) {
        Map<CounterKey, Mismatch> found = new HashMap<>();
        matches.forEach(match -> ofCells(match)
                .ifPresent(detail -> found.put(match.key(), Mismatch.of(match.key(), Reason.DIFFERS, detail))));
        List<Link> complete = matches.stream()
                .filter(match -> !match.target().isIncomplete())
                .flatMap(match -> match.links().stream())
                .toList();
        List<Link> back = matches.stream()
                .flatMap(match -> match.links().stream())
                .map(Link::reversed)
                .toList();
        MarkWalk.over(source, complete, found::containsKey, chunks -> lookUp(chunks, target, "target", found))
                .forEach((key, cause) -> found.put(key, Mismatch.damaged(key, "source", cause)));
        MarkWalk.over(target, back, found::containsKey, chunks -> lookUp(chunks, source, "source", found))
                .forEach((key, cause) -> found.put(key, Mismatch.damaged(key, "target", cause)));
        return found;
    }

    private void lookUp(List<Chunk> chunks, Side side, String sideName, Map<CounterKey, Mismatch> found) {
        List<ItemResult<Optional<Snapshot>>> answers = side.snapshots(chunks.stream()
                .map(chunk -> new Lookup(chunk.link().to().key(), chunk.names()))
                .toList());
        // After the lookup, since a mark may have expired and been removed just before it.
        Instant now = source.now();
        for (int i = 0; i < chunks.size(); i++) {
            CounterKey key = chunks.get(i).link().owner();
            try {
                Map<String, Mark> there =
                        answers.get(i).get().map(Snapshot::marks).orElse(Map.of());
                chunks.get(i).marks().stream()
                        .filter(mark -> !mark.isExpired(now) && !mark.equals(there.get(mark.name())))
                        .findFirst()
                        .map(mark -> "the key or task " + Text.quoted(mark.name()) + " is "
                                + (there.containsKey(mark.name()) ? "different" : "missing") + " in the " + sideName)
                        .ifPresent(detail -> found.putIfAbsent(key, Mismatch.of(key, Reason.DIFFERS, detail)));
            } catch (StoreRejectedException e) {
                found.put(key, Mismatch.damaged(key, sideName, e));
            }
        }
    }

    /** Returns the first difference other than in the marks. */
    static Optional<String> ofCells(Match match) {
        boolean incomplete = match.target().isIncomplete();
        Optional<String> difference = match.links().stream()
                .flatMap(link -> ofCell(link.from(), link.to(), incomplete).stream())
                .findFirst();
        if (difference.isPresent()) {
            return difference;
        }
        if (!match.source().parts().keySet().containsAll(match.target().parts().keySet())) {
            return Optional.of("a shard or a site's part is missing in the source");
        }
        return incomplete
                        || match.source().parts().size()
                                == match.target().parts().size()
                ? Optional.empty()
                : Optional.of("a shard or a site's part is missing in the target");
    }

    private static Optional<String> ofCell(Cell from, Cell to, boolean incomplete) {
        String whose = CounterKey.of(from.key()).isPresent() ? "the " : "in a shard or a site's part, the ";
        // Finishing a reset writes the head, and any client of either side may do that.
        boolean mayBeNewer = Keys.Kind.SHARDED.includes(from.key());
        boolean mayBeOlder = mayBeNewer || incomplete;
        if (from.value() != to.value()) {
            return Optional.of(differs(whose + "value", from.value(), to.value()));
        } else if (!attributes(from).equals(attributes(to))) {
            return Optional.of(differs(whose + "state", shown(from), shown(to)));
        } else if (!from.expiresAt().equals(to.expiresAt())) {
            return Optional.of(differs(whose + "expiry", expiry(from), expiry(to)));
        } else if (!from.createdAt().equals(to.createdAt())) {
            return Optional.of(differs(whose + "time of creation", from.createdAt(), to.createdAt()));
        } else if ((to.updatedAt().isAfter(from.updatedAt()) && !mayBeNewer)
                || (to.updatedAt().isBefore(from.updatedAt()) && !mayBeOlder)) {
            return Optional.of(differs(whose + "last write", from.updatedAt(), to.updatedAt()));
        }
        return Optional.empty();
    }

    static String differs(String what, Object inSource, Object inTarget) {
        return what + " is " + inSource + " in the source and " + inTarget + " in the target";
    }

    /** Returns a cell's attributes without those that a copy put there. */
    private static Map<String, String> attributes(Cell cell) {
        Map<String, String> attributes = new TreeMap<>(cell.attributes());
        attributes.remove(CopyTag.ATTRIBUTE);
        attributes.remove(Counter.RUN);
        return attributes;
    }

    private static String shown(Cell cell) {
        return Text.quoted(attributes(cell).toString());
    }

    private static String expiry(Cell cell) {
        return cell.expiresAt().map(Instant::toString).orElse("never");
    }
}
