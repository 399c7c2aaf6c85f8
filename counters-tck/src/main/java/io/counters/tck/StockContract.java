package io.counters.tck;

import static io.counters.HoldState.CONFIRMED;
import static io.counters.HoldState.HELD;
import static io.counters.HoldState.LAPSED;
import static io.counters.HoldState.NOT_FOUND;
import static io.counters.HoldState.REFUSED;
import static io.counters.HoldState.RELEASED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.CounterKind;
import io.counters.CounterNotFoundException;
import io.counters.CounterOutOfRangeException;
import io.counters.Counters;
import io.counters.Hold;
import io.counters.HoldState;
import io.counters.Stock;
import io.counters.StockLevel;
import io.counters.StockOptions;
import io.counters.core.MemoryStore;
import io.counters.spi.NewCell;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Stock and its holds. */
abstract class StockContract extends StoreSubject {
    static final Duration MINUTE = Duration.ofMinutes(1);
    static final StockOptions TEN =
            StockOptions.defaults().withInitialAmount(10).withKeyRetention(HOUR);

    StockContract(SharedStores stores) {
        super(stores);
    }

    private Stock seats() {
        return client().stock("seats", TEN);
    }

    static void assertLevel(Stock stock, long available, long held, long confirmed) {
        assertThat(stock.level())
                .extracting(StockLevel::available, StockLevel::held, StockLevel::confirmed)
                .containsExactly(available, held, confirmed);
    }

    /** Makes every call on a hold that has ended. */
    static void assertEnded(Stock stock, String id, long amount, HoldState ending) {
        assertThat(List.of(
                        stock.confirm(id),
                        stock.release(id),
                        stock.extend(id, HOUR),
                        stock.hold(id, amount, HOUR),
                        stock.lookUp(id)))
                .allSatisfy(hold ->
                        assertThat(hold).extracting(Hold::state, Hold::amount).containsExactly(ending, amount));
    }

    @Test
    void aHoldEndsOnceAndEveryoneIsToldTheSameEnding() {
        Stock first = seats();
        Stock second = seats();
        Hold sold = first.hold("sold", 1, MINUTE);
        first.hold("returned", 2, MINUTE);
        first.hold("left", 3, MINUTE);
        assertThat(sold.state()).isEqualTo(HELD);
        assertThat(second.hold("sold", 1, HOUR)).isEqualTo(sold);
        assertLevel(second, 4, 6, 0);

        assertThat(second.confirm("sold").state()).isEqualTo(CONFIRMED);
        assertThat(second.release("returned").state()).isEqualTo(RELEASED);
        clock.advance(MINUTE.multipliedBy(2));

        assertEnded(first, "left", 3, LAPSED);
        assertEnded(first, "sold", 1, CONFIRMED);
        assertEnded(first, "returned", 2, RELEASED);
        assertLevel(second, 9, 0, 1);
    }

    @Test
    void aHoldLapsesOnTimeByTheFastestClockAndForEveryone() {
        Stock fast = seats();
        Stock slow = client(faultyStore(), builder -> builder.clock(Clock.offset(clock, MINUTE.multipliedBy(-5))))
                .stock("seats", TEN);
        Instant lapse = fast.hold("a", 10, MINUTE).lapsesAt().orElseThrow();
        assertThat(lapse).isBetween(in(MINUTE), in(MINUTE.plus(MINUTE.dividedBy(16))));

        clock.set(lapse.minusMillis(1));
        assertThat(fast.hold("b", 1, MINUTE).state()).isEqualTo(REFUSED);
        assertThat(fast.level().nextLapseAt()).hasValue(lapse);
        clock.set(lapse);
        assertThat(fast.lookUp("a").state()).isEqualTo(LAPSED);

        assertThat(slow.hold("b", 10, MINUTE).lapsesAt().orElseThrow()).isAfterOrEqualTo(in(MINUTE));
        assertThat(slow.confirm("a").state()).isEqualTo(LAPSED);
        assertLevel(slow, 0, 10, 0);
    }

    @Test
    void anExtendedHoldOutlivesItsFirstRecord() {
        Stock stock = seats();
        stock.hold("a", 4, MINUTE);
        Hold extended = seats().extend("a", HOUR.multipliedBy(3));
        assertThat(extended.lapsesAt().orElseThrow()).isAfterOrEqualTo(in(HOUR.multipliedBy(3)));
        assertThat(stock.extend("a", MINUTE)).isEqualTo(extended);

        clock.advance(HOUR.multipliedBy(2));
        assertThat(client().admin().sweep()).isOne();

        assertThat(stock.hold("a", 4, MINUTE)).isEqualTo(extended);
        assertThat(stock.confirm("a").state()).isEqualTo(CONFIRMED);
        assertLevel(stock, 6, 0, 4);
    }

    @Test
    void onlyAReleaseIsRecordedBeforeItsHoldWhichThenTakesNothing() {
        Stock stock = seats();
        assertThat(List.of(stock.confirm("a"), stock.extend("a", MINUTE), stock.lookUp("a")))
                .map(Hold::state)
                .containsOnly(NOT_FOUND);
        assertLevel(stock, 10, 0, 0);
        assertThat(client().admin().describe(CounterKind.STOCK, "seats")).isEmpty();
        assertThat(storedCells()).isEmpty();

        assertThat(seats().release("a").state()).isEqualTo(RELEASED);
        assertThat(stock.hold("a", 3, HOUR).state()).isEqualTo(RELEASED);

        clock.advance(HOUR.multipliedBy(2).minusMillis(1));
        assertEnded(stock, "a", 3, RELEASED);
        assertThatIllegalArgumentException().isThrownBy(() -> stock.hold("a", 4, HOUR));
        assertLevel(stock, 10, 0, 0);
    }

    @Test
    void anAddCountsOnceAndWritesOffOnlyWhatIsAvailable() {
        Stock stock = seats();
        stock.hold("a", 6, MINUTE);

        assertThat(stock.add(-5, "broken")).isFalse();
        assertThat(stock.add(Long.MIN_VALUE, "broken")).isFalse();
        assertThat(stock.add(1, "delivery")).isTrue();
        assertThat(stock.add(-5, "broken")).isTrue();

        assertThat(seats().add(-5, "broken")).isTrue();
        assertLevel(stock, 0, 6, 0);
    }

    @Test
    void anErrorStoresNothingNotEvenALapseThatIsDue() {
        Stock stock = seats();
        stock.hold("a", 6, MINUTE);
        stock.add(1, "delivery");
        clock.advance(MINUTE.multipliedBy(2));
        var before = storedCells();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> stock.hold("a", 5, MINUTE))
                .withMessageContainingAll("stock \"seats\"", "hold 6, not 5");
        assertThatIllegalArgumentException().isThrownBy(() -> stock.add(2, "delivery"));
        assertThatThrownBy(() -> stock.add(Long.MAX_VALUE - 10, "flood"))
                .isInstanceOf(CounterOutOfRangeException.class);

        assertThat(storedCells()).isEqualTo(before);
        assertThat(stock.add(Long.MAX_VALUE - 11, "flood")).isTrue();
        assertThat(stock.hold("all", Long.MAX_VALUE, MINUTE).state()).isEqualTo(HELD);
    }

    @Test
    void idsAndKeysNeverMeet() {
        Stock stock = seats();
        List<String> texts = List.of("a", "end:a", "extended:a", "add:a", AwkwardText.ofBytes(256, "%"));

        for (String text : texts) {
            assertThat(stock.add(2, text)).isTrue();
            assertThat(stock.hold(text, 1, MINUTE).state()).isEqualTo(HELD);
            assertThat(stock.confirm(text).state()).isEqualTo(CONFIRMED);
        }

        assertLevel(stock, 15, 0, 5);
    }

    @Test
    void theLongestListOfLapseTimesFits() {
        long amount = Long.MAX_VALUE / 400;
        String holds = IntStream.rangeClosed(1, 399)
                .mapToObj(i -> "_"
                        + (i == 1 ? in(HOUR).toEpochMilli() : Duration.ofDays(1).toMillis()) + "." + amount)
                .collect(Collectors.joining("", "0", ""));
        Map<String, String> attributes = Map.of("retention", "3600000", "confirmed", "0", "holds", holds);
        store().create(new NewCell(prefix + "stock/-/seats", 10, attributes, clock.instant(), Optional.empty()));

        assertThat(seats().hold("a", 1, MINUTE).state()).isEqualTo(HELD);
        assertThat(seats().confirm("a").state()).isEqualTo(CONFIRMED);

        assertLevel(seats(), 9, 399 * amount, 1);
    }

    @Test
    void clientsThatRaceAndLoseRepliesSellEachSeatOnceAndAgreeOnEveryEnding() {
        List<Stock> stocks = IntStream.range(0, 3)
                .mapToObj(i -> {
                    FaultyStore store = faultyStore();
                    store.oneIn(5, Fault.LOSE_REPLY, i);
                    return client(store, builder -> builder.backoff(Duration.ofMillis(1), Duration.ofMillis(5)))
                            .stock("seats", TEN);
                })
                .toList();

        // Each buyer asks through two clients at once.
        List<HoldState> held = inParallel(
                30, i -> stocks.get(i % 3).hold("buyer" + i / 2, 1, MINUTE).state());
        List<HoldState> ended = inParallel(30, i -> {
            Stock stock = stocks.get(i % 3);
            return (i % 4 == 0 ? stock.release("buyer" + i / 2) : stock.confirm("buyer" + i / 2)).state();
        });

        assertThat(held).filteredOn(HELD::equals).hasSize(20);
        for (int i = 0; i < 30; i += 2) {
            if (held.get(i) == HELD) {
                assertThat(ended.get(i)).isIn(CONFIRMED, RELEASED).isEqualTo(ended.get(i + 1));
            }
        }
        long sold = ended.stream().filter(CONFIRMED::equals).count() / 2;
        assertLevel(seats(), 10 - sold, 0, sold);
    }

    @Test
    void aCopyOutAndBackKeepsHoldsEndingsAndKeys() {
        Stock stock = seats();
        stock.hold("lapsed", 1, MINUTE);
        stock.hold("sold", 2, MINUTE);
        stock.confirm("sold");
        stock.hold("held", 3, MINUTE);
        Hold held = stock.extend("held", HOUR);
        stock.release("early");
        clock.advance(MINUTE.multipliedBy(2));
        stock.add(5, "delivery");
        Counters backup = client(new MemoryStore());

        assertThat(client().admin().copyTo(backup).mismatches()).isEmpty();
        client().admin().deleteStock("seats");
        assertThat(backup.admin().copyTo(client()).mismatches()).isEmpty();

        assertThat(stock.lookUp("held")).isEqualTo(held);
        assertThat(stock.lookUp("lapsed").state()).isEqualTo(LAPSED);
        assertThat(stock.release("sold").state()).isEqualTo(CONFIRMED);
        assertThat(stock.hold("early", 1, MINUTE).state()).isEqualTo(RELEASED);
        assertThat(stock.add(5, "delivery")).isTrue();
        assertLevel(stock, 10, 3, 2);
    }

    @Test
    void aSweepForgetsOldIdsAndADeletionEverything() {
        Counters counters = client();
        Stock stock = seats();
        stock.hold("sold", 2, MINUTE);
        stock.confirm("sold");
        stock.hold("left", 3, MINUTE);
        clock.advance(HOUR.multipliedBy(3));

        counters.admin().sweep();

        assertThat(store().marks(storedCells().get(0))).isEmpty();
        assertThat(counters.admin().describe(CounterKind.STOCK, "seats"))
                .hasValueSatisfying(found -> assertThat(found.value()).isEqualTo(8));
        assertThat(stock.hold("sold", 1, MINUTE).state()).isEqualTo(HELD);

        counters.admin().deleteStock("seats");

        assertThat(stock.confirm("sold").state()).isEqualTo(NOT_FOUND);
        assertThatThrownBy(() -> counters.stock("seats", TEN.mustExist()).release("sold"))
                .isInstanceOf(CounterNotFoundException.class);
        assertThat(storedCells()).isEmpty();
    }
}
