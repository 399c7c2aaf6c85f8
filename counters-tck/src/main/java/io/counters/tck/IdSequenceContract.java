package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.CounterOutOfRangeException;
import io.counters.Counters;
import io.counters.IdSequence;
import io.counters.StoreRejectedException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Sequences of unique ids. */
abstract class IdSequenceContract extends Subject {
    IdSequenceContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void idsAreUniqueAcrossClientsBlockSizesAndLostReplies() {
        List<Counters> clients = IntStream.range(0, 3)
                .mapToObj(seed -> {
                    FaultyStore store = faultyStore();
                    store.oneIn(4, Fault.LOSE_REPLY, seed);
                    return client(store);
                })
                .toList();

        List<Long> ids = inParallel(
                9,
                40,
                i -> clients.get(i % 3).idSequence("ids", 7 + 10 * (i % 3)).next());

        assertThat(ids).doesNotHaveDuplicates().allMatch(id -> id > 0);
    }

    @Test
    void aBlockCostsOneRequestHoweverManyHandlesDrawOnIt() {
        FaultyStore store = faultyStore();
        Counters client = client(store);
        client.idSequence("ids", 100).next();
        long before = store.calls();

        List<Long> ids = inParallel(4, 75, i -> client.idSequence("ids", 100).next());

        assertThat(ids).doesNotHaveDuplicates();
        assertThat(store.calls() - before).isEqualTo(3);
    }

    @Test
    void aFailedReservationHandsOutNothingAndTheNextCallTriesAgain() {
        FaultyStore store = faultyStore();
        IdSequence ids = client(store).idSequence("ids", 1);
        long first = ids.next();
        store.onNextWrite(Fault.REJECT);

        assertThatThrownBy(ids::next).isInstanceOf(StoreRejectedException.class);
        assertThat(ids.next()).isGreaterThan(first);
    }

    @Test
    void aSequenceEndsAtTheEndOfLongAndDoesNotWrap() {
        client().idSequence("ids", 1).next();
        new PatientStore(stores.get(0))
                .apply(new Writer(clock).assign(storedCells().get(0), Long.MAX_VALUE - 2));
        IdSequence ids = client().idSequence("ids", 2);

        assertThat(List.of(ids.next(), ids.next())).containsExactly(Long.MAX_VALUE - 1, Long.MAX_VALUE);
        assertThatThrownBy(ids::next).isInstanceOf(CounterOutOfRangeException.class);
    }

    @Test
    void aDeletedSequenceStartsOver() {
        Counters client = client();
        long first = client.idSequence("ids", 10).next();

        client.admin().deleteIdSequence("ids");

        assertThat(storedCells()).isEmpty();
        assertThat(client().idSequence("ids", 10).next()).isEqualTo(first);
    }

    @Test
    void aSequenceIsAdvancedWhetherOrNotItExistsAndNeverLowered() {
        FaultyStore store = faultyStore();
        Counters client = client(store);
        IdSequence ids = client.idSequence("ids", 10);

        client.admin().advanceIdSequence("ids", 500);
        assertThat(ids.next()).isEqualTo(500);

        store.onNextWrite(Fault.LOSE_REPLY);
        client.admin().advanceIdSequence("ids", 9_000);
        assertThat(ids.next()).isEqualTo(9_000);

        client().admin().advanceIdSequence("ids", 7);
        assertThat(client().idSequence("ids", 1).next()).isEqualTo(9_010);
        assertThatIllegalArgumentException().isThrownBy(() -> client.admin().advanceIdSequence("ids", 0));
    }

    @Test
    void advancingBesideOtherClientsRepeatsNoId() {
        List<Counters> clients = clients(3);
        AtomicLong floor = new AtomicLong();

        List<Long> ids = inParallel(3, 8, i -> {
            long next = floor.addAndGet(4);
            clients.get(i).admin().advanceIdSequence("ids", next);
            long id = clients.get(i).idSequence("ids", 1 + 3 * i).next();
            assertThat(id).isGreaterThanOrEqualTo(next);
            return id;
        });

        assertThat(ids).doesNotHaveDuplicates();
    }

    @Test
    void aBlockHoldsAtLeastOneId() {
        assertThatIllegalArgumentException().isThrownBy(() -> client().idSequence("ids", 0));
    }
}
