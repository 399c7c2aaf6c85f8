package io.counters.support;

import io.counters.CountersException;
import io.counters.spi.ItemResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Splits a batch into the requests that a store takes. */
public final class Batches {
    private Batches() {}

    /** Returns views of the list, in order, of {@code most} items each but the last. An empty list has none. */
    public static <T> List<List<T>> split(List<T> items, int most) {
        if (most < 1) {
            throw new IllegalArgumentException("A part holds at least one item");
        }
        List<List<T>> parts = new ArrayList<>();
        for (int from = 0; from < items.size(); from += most) {
            parts.add(items.subList(from, from + Math.min(most, items.size() - from)));
        }
        return parts;
    }

    /**
     * Sends the items in turn, up to {@code most} in a request, and returns their results in order. What a request
     * throws becomes the result of its own items only.
     *
     * @param request returns a result for each of its items, in order
     * @param mayPassInParts whether a request that failed so wrote nothing, and one item or its size may be to blame;
     *     it is then sent again in halves, until that item is alone
     */
    public static <I, T> List<ItemResult<T>> send(
            List<I> items,
            int most,
            Function<List<I>, List<ItemResult<T>>> request,
            Predicate<CountersException> mayPassInParts) {
        List<ItemResult<T>> results = new ArrayList<>(items.size());
        for (List<I> part : split(items, most)) {
            try {
                results.addAll(request.apply(part));
            } catch (CountersException e) {
                if (part.size() > 1 && mayPassInParts.test(e)) {
                    results.addAll(send(part, (part.size() + 1) / 2, request, mayPassInParts));
                } else {
                    results.addAll(Collections.nCopies(part.size(), new ItemResult.Failed<>(e)));
                }
            }
        }
        return results;
    }
}
