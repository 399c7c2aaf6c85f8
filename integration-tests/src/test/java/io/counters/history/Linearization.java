package io.counters.history;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Searches depth first for an order of an atomic long's operations that respects real time and explains every result.
 *
 * <p>Unknown outcomes that ask the same are interchangeable, so the earliest is used first. Long histories stay cheap
 * if their unknown outcomes are of few kinds, such as increments only.
 */
final class Linearization {
    private static final int MAX_DETOURS = 3_000_000;

    /** An operation that may be placed next, and its index among the answered ones, if it is one. */
    private record Move(Operation operation, int index) {}

    private record Frame(Move move, long valueBefore, Iterator<Move> alternatives) {}

    /** A collision of {@code placed} could only reject a good history, never accept a bad one. */
    private record State(long placed, long value) {}

    private final List<Operation> answered = new ArrayList<>();
    private final Map<Invocation, Deque<Operation>> unknown = new LinkedHashMap<>();
    private final boolean onlyRises;
    private final BitSet placed = new BitSet();
    private int firstUnplaced;
    private long fingerprint;
    private long value;

    Linearization(List<Operation> operations) {
        operations.stream().sorted(Comparator.comparingLong(Operation::start)).forEach(operation -> {
            if (operation.ok() || operation.ending() == Ending.REFUSED) {
                answered.add(operation);
            } else if (operation.ending() == Ending.UNKNOWN && !operation.is(Action.GET)) {
                unknown.computeIfAbsent(kindOf(operation), unused -> new ArrayDeque<>())
                        .add(operation);
            }
        });
        onlyRises = operations.stream()
                .allMatch(each -> each.is(Action.GET)
                        || (each.is(Action.ADD) && each.call().argument() >= 0));
    }

    void check() {
        Deque<Frame> path = new ArrayDeque<>();
        Set<State> seen = new HashSet<>();
        Iterator<Move> moves = moves();
        int furthest = -1;
        String stuck = "";
        while (firstUnplaced < answered.size()) {
            if (moves.hasNext()) {
                Move move = moves.next();
                path.push(new Frame(move, value, moves));
                place(move);
                moves = seen.add(new State(fingerprint, value))
                        ? moves()
                        : List.<Move>of().iterator();
                continue;
            }
            if (firstUnplaced > furthest) {
                furthest = firstUnplaced;
                stuck = "at the value " + value + ", none of these can come next: "
                        + candidates().stream().map(Move::operation).toList();
            }
            if (path.isEmpty()) {
                throw new Violation("Not linearizable: " + stuck);
            }
            if (seen.size() > answered.size() + MAX_DETOURS) {
                throw new IllegalStateException("Too many kinds of unknown outcome to decide; " + stuck);
            }
            Frame frame = path.pop();
            takeBack(frame);
            moves = frame.alternatives();
        }
    }

    private Iterator<Move> moves() {
        List<Move> moves = new ArrayList<>();
        long horizon = Operation.NEVER;
        for (Move candidate : candidates()) {
            Operation operation = candidate.operation();
            horizon = Math.min(horizon, operation.end());
            if (Register.fits(operation, value)) {
                if (Register.onlyReads(operation)) {
                    // Placing a read that fits rules no order out.
                    return List.of(candidate).iterator();
                }
                moves.add(candidate);
            } else if (onlyRises
                    && operation.ok()
                    && operation.result() - operation.call().argument() < value) {
                return List.<Move>of().iterator();
            }
        }
        for (Deque<Operation> alike : unknown.values()) {
            Operation earliest = alike.peek();
            if (earliest != null && earliest.start() <= horizon && Register.fits(earliest, value)) {
                moves.add(new Move(earliest, -1));
            }
        }
        return moves.iterator();
    }

    /** The unplaced operations that no other unplaced one precedes. */
    private List<Move> candidates() {
        List<Move> candidates = new ArrayList<>();
        long horizon = Operation.NEVER;
        for (int i = firstUnplaced;
                i < answered.size() && answered.get(i).start() <= horizon;
                i = placed.nextClearBit(i + 1)) {
            horizon = Math.min(horizon, answered.get(i).end());
            candidates.add(new Move(answered.get(i), i));
        }
        return candidates;
    }

    private void place(Move move) {
        if (move.index() < 0) {
            unknown.get(kindOf(move.operation())).pop();
        } else {
            placed.set(move.index());
            firstUnplaced = placed.nextClearBit(firstUnplaced);
        }
        fingerprint += fingerprintOf(move);
        value = Register.after(move.operation(), value);
    }

    private void takeBack(Frame frame) {
        Move move = frame.move();
        if (move.index() < 0) {
            unknown.get(kindOf(move.operation())).push(move.operation());
        } else {
            placed.clear(move.index());
            firstUnplaced = Math.min(firstUnplaced, move.index());
        }
        fingerprint -= fingerprintOf(move);
        value = frame.valueBefore();
    }

    private static long fingerprintOf(Move move) {
        Invocation call = move.operation().call();
        return move.index() >= 0
                ? scramble(move.index())
                : scramble(scramble(scramble(-1L - call.action().name().hashCode()) + call.argument()) + call.guard());
    }

    private static long scramble(long bits) {
        return new SplittableRandom(bits).nextLong();
    }

    private static Invocation kindOf(Operation operation) {
        return operation.call().withKey("");
    }
}
