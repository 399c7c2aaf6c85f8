package io.counters.simulation;

import io.counters.history.Violation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Searches depth first for an order of a stock's calls that respects real time, and in which the model gives each reply. */
final class StockOrder {
    private static final int MOST_POSITIONS = 2_000_000;

    /** @param placed a bit for each call */
    private record Position(long placed, StockModel stock) {}

    /** The answered ones first, since the others may be left out. */
    private final List<StockCall> calls;

    private final int answered;
    private final Set<Position> seen = new HashSet<>();
    private int furthest = -1;
    private Position stuck;

    StockOrder(List<StockCall> history) {
        calls = history.stream()
                .filter(call -> call.reply().isPresent() || !call.request().onlyReads())
                .sorted(Comparator.comparing((StockCall call) -> call.reply().isEmpty())
                        .thenComparingLong(call -> call.span().to()))
                .toList();
        answered = (int) calls.stream().filter(call -> call.reply().isPresent()).count();
        if (calls.size() >= Long.SIZE) {
            throw new IllegalArgumentException("Too many calls: " + calls.size());
        }
    }

    void check(StockModel initial) {
        if (!canFinish(new Position(0, initial))) {
            throw new Violation("A stock's replies fit no order of its calls: none gets past %s. The stock is then %s"
                    .formatted(calls.get(furthest), stuck.stock()));
        }
    }

    private boolean canFinish(Position position) {
        int due = Long.numberOfTrailingZeros(~position.placed());
        if (due >= answered) {
            return true;
        } else if (!seen.add(position)) {
            return false;
        } else if (seen.size() > MOST_POSITIONS) {
            throw new IllegalStateException("Too many orders of a stock's calls to decide");
        } else if (due > furthest) {
            furthest = due;
            stuck = position;
        }
        long horizon = calls.get(due).span().to();
        List<Position> moves = new ArrayList<>();
        for (int i = due; i < calls.size(); i++) {
            StockCall call = calls.get(i);
            long placed = position.placed() | 1L << i;
            if (placed != position.placed() && call.span().from() < horizon) {
                for (StockModel next : position.stock().after(call)) {
                    if (next.equals(position.stock()) && !next.mayBeginAnew(call)) {
                        // Placing a call that fits and changes nothing rules no order out.
                        return canFinish(new Position(placed, next));
                    }
                    moves.add(new Position(placed, next));
                }
            }
        }
        return moves.stream().anyMatch(this::canFinish);
    }
}
