package io.counters.core.write;

import io.counters.spi.Cell;
import io.counters.spi.NewCell;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One call's work on one cell, written as if it ran alone.
 *
 * @param <R> its result
 */
public interface Operation<R> {
    /**
     * Reads and writes the draft. It may run many times, on guesses, so it does nothing else; the verdict is that
     * of the run whose change was stored. To refuse, it throws, and then nothing that it wrote is stored.
     */
    R apply(Draft draft);

    /** Says what to do when the cell does not exist. */
    IfAbsent<R> ifAbsent(Instant now);

    /** Returns every mark that {@link #apply} may look at or write. */
    default List<String> marks() {
        return List.of();
    }

    /** Returns whether its write conflicts with any other on every store, so that busy clients must take turns. */
    default boolean takesTurns() {
        return false;
    }

    /** Returns whether an expired cell is to be removed for it even if that is another site's. */
    default boolean sweeps() {
        return false;
    }

    /** Is called on the first writer of each applied batch, before any of its calls return. It must not block. */
    default void committed(Commit commit) {}

    /** Returns an operation that uses no marks. */
    static <R> Operation<R> of(Function<Draft, R> apply, Function<Instant, IfAbsent<R>> ifAbsent) {
        return of(List.of(), apply, ifAbsent);
    }

    static <R> Operation<R> of(List<String> marks, Function<Draft, R> apply, Function<Instant, IfAbsent<R>> ifAbsent) {
        return new Operation<>() {
            @Override
            public List<String> marks() {
                return marks;
            }

            @Override
            public R apply(Draft draft) {
                return apply.apply(draft);
            }

            @Override
            public IfAbsent<R> ifAbsent(Instant now) {
                return ifAbsent.apply(now);
            }
        };
    }

    /** Returns an operation that gives the cell's fixed parts, or nothing if it is absent. */
    static Operation<Optional<Cell>> find() {
        return of(draft -> Optional.of(draft.cell()), now -> new IfAbsent.Answer<>(Optional.empty()));
    }

    /** Returns an operation that creates the cell if it is absent, and gives its fixed parts. */
    static Operation<Cell> open(Function<Instant, NewCell> blank) {
        return of(
                draft -> {
                    draft.requireCell();
                    return draft.cell();
                },
                now -> new IfAbsent.StartFrom<>(blank.apply(now)));
    }
}
