package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.spi.ItemResult;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchesTest {
    private static final List<Integer> ITEMS = List.of(0, 1, 2, 3, 4);

    private final List<List<Integer>> requests = new ArrayList<>();

    @Test
    void partsAreInOrderAndNoneIsEmpty() {
        assertThat(Batches.split(ITEMS, 2)).isEqualTo(List.of(List.of(0, 1), List.of(2, 3), List.of(4)));
        assertThat(Batches.split(ITEMS, Integer.MAX_VALUE)).isEqualTo(List.of(ITEMS));
        assertThat(Batches.split(List.of(), 2)).isEmpty();
        assertThatIllegalArgumentException().isThrownBy(() -> Batches.split(ITEMS, 0));
    }

    @Test
    void aRequestThatMayHaveWrittenFailsItsOwnItemsAndIsNotSentAgain() {
        var lost = new OutcomeUnknownException("lost");

        assertThat(send(2, lost)).isEqualTo(List.of(answer(0), answer(1), failed(lost), failed(lost), answer(4)));
        assertThat(requests).hasSize(3);
    }

    @Test
    void aRefusedRequestIsHalvedUntilTheCulpritIsAlone() {
        var refusal = new StoreRejectedException("too large");

        assertThat(send(5, refusal)).isEqualTo(List.of(answer(0), answer(1), answer(2), failed(refusal), answer(4)));
        assertThat(requests).isEqualTo(List.of(ITEMS, List.of(0, 1, 2), List.of(3, 4), List.of(3), List.of(4)));
    }

    private List<ItemResult<Integer>> send(int most, CountersException ofItemThree) {
        return Batches.send(
                ITEMS,
                most,
                part -> {
                    requests.add(part);
                    if (part.contains(3)) {
                        throw ofItemThree;
                    }
                    return part.stream().map(BatchesTest::answer).toList();
                },
                StoreRejectedException.class::isInstance);
    }

    private static ItemResult<Integer> answer(int item) {
        return new ItemResult.Answered<>(item);
    }

    private static ItemResult<Integer> failed(CountersException failure) {
        return new ItemResult.Failed<>(failure);
    }
}
