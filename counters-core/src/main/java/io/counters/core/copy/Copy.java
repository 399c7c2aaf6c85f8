package io.counters.core.copy;

import io.counters.CopyMismatch;
import io.counters.CopyMismatch.Reason;
import io.counters.CopyOptions;
import io.counters.CopyReport;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.core.call.Call;
import io.counters.core.copy.Found.Counter;
import io.counters.core.copy.Found.Damaged;
import io.counters.core.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One call of {@code copyTo}, in three passes: it copies the source's counters, compares them, and looks for those that
 * only the target has. The first reports nothing: whatever it could not do, the others find. Expiry on both sides goes
 * by the source's clock. Not thread-safe.
 */
public final class Copy {
    private static final int MISMATCHES_KEPT = 1_000;

    private record Report(long copied, long mismatchCount, List<CopyMismatch> mismatches) implements CopyReport {}

    private final Side source;
    private final Side target;
    private final CopyOptions options;
    private final Consumer<String> dropBlock;
    private final Transfer transfer;
    private final Comparison comparison;
    private final List<CopyMismatch> mismatches = new ArrayList<>();
    private long mismatchCount;
    private long dealtWith;
    private long copied;

    /** {@code dropBlock} has the target's client forget the ids that it holds of a sequence. */
    public Copy(Side source, Side target, CopyOptions options, Consumer<String> dropBlock) {
        this.source = source;
        this.target = target;
        this.options = options;
        this.dropBlock = dropBlock;
        this.transfer = new Transfer(source, target, source.token());
        this.comparison = new Comparison(source, target);
    }

    public CopyReport run() {
        Text.prefix(options.prefix());
        if (source.isSameAs(target)) {
            throw new IllegalArgumentException(
                    "The " + source + " cannot be copied onto itself; give a client of another store or namespace");
        }
        try {
            target.probe();
            Pairing ofSource = new Pairing(source, target, options.prefix());
            ofSource.forEach(this::copy);
            ofSource.forEach(this::compare);
            new Pairing(target, source, options.prefix()).forEach(pairs -> {
                List<Pair> swapped = pairs.stream().map(Pair::swapped).toList();
                swapped.forEach(this::reportIfOnlyInTarget);
                removeExpiredUnfinished(swapped);
            });
        } catch (StoreUnavailableException e) {
            throw new StoreUnavailableException(
                    Call.reason(e) + ". The copy is not finished; run it again to finish it", e);
        } catch (StoreRejectedException e) {
            throw new StoreRejectedException(
                    e.getMessage() + ". The copy is not finished; run it again when that is put right", e);
        }
        return new Report(copied, mismatchCount, List.copyOf(mismatches));
    }

    private void copy(List<Pair> pairs) {
        Instant now = source.now();
        Map<CounterKey, Counter> sequences = new LinkedHashMap<>();
        Map<CounterKey, Counter> toWrite = new LinkedHashMap<>();
        List<Match> present = new ArrayList<>();
        List<Match> toReplace = new ArrayList<>();
        for (Pair pair : pairs) {
            if (!(pair.source() instanceof Counter from) || from.isAbsent(now) || pair.target() instanceof Damaged) {
                continue;
            }
            if (pair.key().isSequence()) {
                sequences.put(pair.key(), from);
            } else if (!(pair.target() instanceof Counter to)) {
                toWrite.put(pair.key(), from);
            } else if (to.isAbsent(now)) {
                toReplace.add(new Match(pair.key(), from, to));
            } else if (to.isIncomplete() || options.replace()) {
                present.add(new Match(pair.key(), from, to));
            }
        }
        Map<CounterKey, Mismatch> differences = comparison.of(present);
        for (Match match : present) {
            Mismatch difference = differences.get(match.key());
            if (difference == null && match.target().isIncomplete()) {
                toWrite.put(match.key(), match.source());
            } else if (difference != null
                    && difference.reason() == Reason.DIFFERS
                    && options.replace()
                    && !match.source().isIncomplete()) {
                toReplace.add(match);
            }
        }
        makeRoom(toReplace).forEach(match -> toWrite.put(match.key(), match.source()));
        copied += transfer.raise(sequences) + transfer.write(toWrite);
        sequences.keySet().forEach(key -> dropBlock.accept(key.name()));
        dealtWith += pairs.stream().filter(pair -> !pair.source().isAbsent(now)).count();
        options.progress().accept(dealtWith);
    }

    /** Removes the target's counter wherever the source's can be read in full, and returns those matches. */
    private List<Match> makeRoom(List<Match> matches) {
        Set<CounterKey> damaged = unreadable(matches).keySet();
        List<Match> sound =
                matches.stream().filter(match -> !damaged.contains(match.key())).toList();
        transfer.remove(sound.stream().map(Match::target).toList());
        return sound;
    }

    /** A counter that expired after an interrupted copy began it is never finished, so clean-up would never take it. */
    private void removeExpiredUnfinished(List<Pair> pairs) {
        Instant now = source.now();
        List<Counter> unfinished = new ArrayList<>();
        for (Pair pair : pairs) {
            if (pair.source().isAbsent(now) && pair.target() instanceof Counter to) {
                if (to.isIncomplete() && to.isAbsent(now)) {
                    unfinished.add(to);
                }
            }
        }
        transfer.remove(unfinished);
    }

    /** Returns the counters of which the source has a mark that cannot be read. */
    private Map<CounterKey, StoreRejectedException> unreadable(List<Match> matches) {
        List<Link> cells = matches.stream()
                .flatMap(match -> match.source().cells().stream().map(cell -> new Link(match.key(), cell, cell)))
                .toList();
        return MarkWalk.over(source, cells, key -> false, chunks -> {});
    }

    private void compare(List<Pair> pairs) {
        Instant now = source.now();
        List<Match> matches = new ArrayList<>();
        for (Pair pair : pairs) {
            CounterKey key = pair.key();
            if (pair.source() instanceof Damaged damaged) {
                report(Mismatch.damaged(key, "source", damaged.cause()));
            } else if (Found.isUnfinished(pair.source(), now)) {
                report(Mismatch.of(key, Reason.DAMAGED, "in the source: an interrupted copy left it incomplete"));
            } else if (pair.source() instanceof Counter from && !from.isAbsent(now)) {
                if (pair.target() instanceof Damaged damaged) {
                    report(Mismatch.damaged(key, "target", damaged.cause()));
                } else if (!(pair.target() instanceof Counter to) || to.isAbsent(now)) {
                    report(Mismatch.of(key, Reason.ONLY_IN_SOURCE, "the target does not have it"));
                } else if (key.isSequence()) {
                    compareSequences(key, from, to);
                } else {
                    matches.add(new Match(key, from, to));
                }
            }
        }
        reportDifferences(matches);
    }

    /** One that this run did not write may have been ahead of the source's all along. */
    private void compareSequences(CounterKey key, Counter from, Counter to) {
        long inSource = from.root().value();
        long inTarget = to.root().value();
        if (inTarget < inSource || (inTarget > inSource && to.wasWrittenBy(transfer.run()))) {
            report(Mismatch.of(key, Reason.DIFFERS, Comparison.differs("the highest id", inSource, inTarget)));
        }
    }

    private void reportDifferences(List<Match> matches) {
        Map<CounterKey, Mismatch> differences = comparison.of(matches);
        for (Match match : matches) {
            if (match.target().isIncomplete()) {
                differences.putIfAbsent(
                        match.key(), Mismatch.of(match.key(), Reason.DIFFERS, "it is incomplete in the target"));
            }
        }
        List<Match> differing = matches.stream()
                .filter(match -> differences.containsKey(match.key()))
                .toList();
        // Damage explains why a counter was not finished or replaced, so it is what the report must name.
        unreadable(differing).forEach((key, cause) -> differences.put(key, Mismatch.damaged(key, "source", cause)));
        Instant now = source.now();
        for (Match match : differing) {
            boolean leftAsItWas = !options.replace() && !match.target().wasWrittenBy(transfer.run());
            Optional.ofNullable(differences.get(match.key()))
                    .filter(found ->
                            !match.source().isAbsent(now) || !match.target().isAbsent(now))
                    .map(found ->
                            found.reason() == Reason.DIFFERS && leftAsItWas ? found.as(Reason.NOT_REPLACED) : found)
                    .ifPresent(this::report);
        }
    }

    private void reportIfOnlyInTarget(Pair pair) {
        Instant now = source.now();
        if (pair.source().isAbsent(now)
                && !Found.isUnfinished(pair.source(), now)
                && !pair.target().isAbsent(now)) {
            report(
                    pair.target() instanceof Damaged damaged
                            ? Mismatch.damaged(pair.key(), "target", damaged.cause())
                            : Mismatch.of(pair.key(), Reason.ONLY_IN_TARGET, "the source does not have it"));
        }
    }

    private void report(Mismatch mismatch) {
        if (mismatchCount++ < MISMATCHES_KEPT) {
            mismatches.add(mismatch);
        }
    }
}
