package io.counters.tck;

import static io.counters.HoldState.CONFIRMED;
import static io.counters.HoldState.HELD;
import static io.counters.HoldState.LAPSED;
import static io.counters.HoldState.RELEASED;
import static io.counters.tck.StockContract.MINUTE;
import static io.counters.tck.StockContract.TEN;
import static io.counters.tck.StockContract.assertEnded;
import static io.counters.tck.StockContract.assertLevel;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.CounterKind;
import io.counters.CounterNotWritableException;
import io.counters.Counters;
import io.counters.Hold;
import io.counters.Stock;
import io.counters.StockOptions;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** The rules of a stock that do not depend on the store. */
class StockRulesTest extends OnMemory {
    private final PatientStore raw = new PatientStore(stores.get(0));
    private final Writer writer = new Writer(clock);
    private final FaultyStore store = faultyStore();
    private final Stock stock = client(store).stock("seats", TEN);

    private Counters ahead(Duration skew) {
        return client(faultyStore(), builder -> builder.clock(Clock.offset(clock, skew)));
    }

    private Cell cell() {
        return storedCells().get(0);
    }

    @Test
    void badInputIsRefusedBeforeAnyRequest() {
        List<ThrowingCallable> calls = List.of(
                () -> stock.hold("a", 0, MINUTE),
                () -> stock.hold("a", Long.MIN_VALUE, MINUTE),
                () -> stock.hold("a", 1, Duration.ZERO),
                () -> stock.hold("a", 1, Duration.ofDays(30).plusNanos(1)),
                () -> stock.extend("a", Duration.ofSeconds(Long.MAX_VALUE)),
                () -> stock.extend("a", MINUTE.negated()),
                () -> stock.confirm(" "),
                () -> stock.release("x".repeat(257)),
                () -> stock.add(0, "key"),
                () -> stock.add(1, ""));

        calls.forEach(call -> assertThatIllegalArgumentException().isThrownBy(call));

        assertThat(store.calls()).isZero();
    }

    @Test
    void theStoredFormIsAsTheManualSays() {
        clock.set(Instant.ofEpochMilli(1L << 40));
        stock.hold("a", 2, Duration.ofMillis(64));
        stock.extend("a", Duration.ofMillis(128));
        stock.confirm("a");
        stock.hold("b", 3, Duration.ofMillis(1));
        stock.release("c");
        stock.hold("c", 4, Duration.ofMillis(64));
        stock.add(5, "d");

        assertThat(cell().value()).isEqualTo(10);
        assertThat(cell().attributes())
                .isEqualTo(Map.of("retention", "3600000", "confirmed", "2", "holds", "0_1099511627840.3"));
        assertThat(raw.marks(cell()))
                .map(mark -> mark.name() + " " + mark.delta() + " "
                        + (mark.expiresAt().orElseThrow().toEpochMilli() - clock.millis()))
                .containsExactlyInAnyOrder(
                        "hold0:a 2 3600064",
                        "hold1:a 2 3600128",
                        "extended:a 0 7200128",
                        "end:a 2 7200128",
                        "hold0:b 3 3600064",
                        "end:c 0 3600000",
                        "hold0:c -4 3600064",
                        "add:d 5 3600000");
    }

    @Test
    void theRetentionIsThatOfTheHandleThatCreatedIt() {
        stock.start();
        Stock other = client().stock("seats", StockOptions.defaults().withKeyRetention(MINUTE));
        Hold hold = other.hold("a", 1, MINUTE);
        other.add(1, "key");
        assertThat(stock.lookUp("a")).isEqualTo(hold);

        clock.advance(HOUR.minusMillis(1));

        assertEnded(other, "a", 1, LAPSED);
        assertThat(other.add(1, "key")).isTrue();
        assertLevel(other, 11, 0, 0);
    }

    @Test
    void onlyExtensionsThatMoveAHoldCountTowardTheirLimit() {
        stock.hold("a", 1, MINUTE);
        for (int minutes = 2; minutes <= 9; minutes++) {
            Hold moved = stock.extend("a", MINUTE.multipliedBy(minutes));
            assertThat(stock.extend("a", MINUTE.multipliedBy(minutes))).isEqualTo(moved);
        }
        Hold last = stock.lookUp("a");

        assertThatIllegalStateException()
                .isThrownBy(() -> stock.extend("a", HOUR))
                .withMessageContaining("8 extensions");

        assertThat(stock.lookUp("a")).isEqualTo(last);
        assertThat(stock.confirm("a").state()).isEqualTo(CONFIRMED);
        assertLevel(stock, 9, 0, 1);
    }

    @Test
    void aHoldIsKnownByItsLastExtensionWhenAllItsOtherMarksHaveGone() {
        stock.hold("far", 1, MINUTE);
        stock.hold("near", 2, MINUTE);
        stock.extend("far", MINUTE.multipliedBy(2));
        stock.extend("near", MINUTE.multipliedBy(2));
        stock.extend("near", MINUTE.multipliedBy(30));
        assertThat(cell().attributes()).doesNotContainKey("extended");
        Hold far = stock.extend("far", HOUR.multipliedBy(10));
        stock.extend("near", HOUR.multipliedBy(2));

        clock.advance(HOUR.multipliedBy(5));
        client().admin().sweep();

        assertThat(raw.marks(cell())).map(Mark::name).containsExactly("hold2:far");
        assertThat(stock.hold("far", 1, MINUTE)).isEqualTo(far);
        assertThat(stock.confirm("far").state()).isEqualTo(CONFIRMED);
        assertLevel(stock, 9, 0, 1);
    }

    @Test
    void aLapseIsRememberedForTheRetentionAfterTheLastExtension() {
        stock.hold("a", 1, MINUTE);
        stock.extend("a", MINUTE.multipliedBy(2));
        Instant lapse = stock.extend("a", MINUTE.multipliedBy(30)).lapsesAt().orElseThrow();

        clock.set(lapse.plus(HOUR).minusMillis(1));

        assertEnded(stock, "a", 1, LAPSED);
    }

    @Test
    void aStartOrAReadAtAnotherSiteWritesNothingAndReportsOnlyStoredLapses() {
        Stock home = clientAt("east").stock("seats", TEN);
        Counters away = clientAt("west");
        Hold hold = home.hold("a", 4, MINUTE);
        clock.advance(MINUTE.multipliedBy(2));
        Cell before = cell();

        assertThat(away.stock("seats", TEN).start().lookUp("a")).isEqualTo(hold);
        assertLevel(away.stock("seats"), 6, 4, 0);
        assertThat(away.admin()
                        .describe(CounterKind.STOCK, "seats")
                        .orElseThrow()
                        .value())
                .isEqualTo(6);
        assertThat(cell()).isEqualTo(before);

        assertLevel(home, 10, 0, 0);
        assertThat(away.stock("seats").lookUp("a").state()).isEqualTo(LAPSED);
    }

    @Test
    void aLapseThatCannotBeStoredIsNotReportedAndLeavesTheReadInNoDoubt() {
        stock.hold("a", 4, MINUTE);
        clock.advance(MINUTE.multipliedBy(2));
        FaultyStore lossy = faultyStore();
        lossy.network().whenever(Request::isWrite, Fault.LOSE_REQUEST);

        assertThatThrownBy(() -> impatientClient(lossy).stock("seats").lookUp("a"))
                .isInstanceOf(StoreUnavailableException.class);
    }

    @Test
    void theTargetOfAnUnfinishedCopyGivesOnlyItsLevel() {
        stock.hold("a", 4, MINUTE);
        raw.apply(writer.setAttributes(cell(), Map.of(), Map.of("copy", "started")));
        clock.advance(MINUTE.multipliedBy(2));
        Cell before = cell();

        assertLevel(stock, 6, 4, 0);
        Stream.<ThrowingCallable>of(() -> stock.lookUp("a"), () -> stock.hold("b", 1, MINUTE), () -> stock.add(1, "k"))
                .forEach(call -> assertThatThrownBy(call).isInstanceOf(CounterNotWritableException.class));

        assertThat(cell()).isEqualTo(before);
    }

    @Test
    void aDamagedAttributeIsRejectedByNameAndLeftAsItIs() {
        for (String attribute : List.of("holds", "confirmed", "retention")) {
            stock.start();
            raw.apply(writer.setAttributes(cell(), Map.of(), Map.of(attribute, "-1")));
            Cell before = cell();

            assertThatThrownBy(() -> stock.hold("a", 1, MINUTE))
                    .isInstanceOf(StoreRejectedException.class)
                    .hasMessageContainingAll("stock \"seats\"", "damaged");

            assertThat(cell()).isEqualTo(before);
            client().admin().deleteStock("seats");
        }
    }

    @Test
    void anEndingOutlastsItsHoldForASweeperThatIsAhead() {
        stock.hold("a", 1, MINUTE);
        stock.hold("b", 1, MINUTE);
        stock.confirm("a");

        assertThat(ahead(HOUR.multipliedBy(2)).admin().sweep()).isEqualTo(2);

        assertEnded(stock, "a", 1, CONFIRMED);
    }

    @Test
    void aHoldWhoseEndingWasSweptFirstTakesNothingThatItsEntryLacks() {
        stock.hold("a", 4, MINUTE);
        stock.hold("b", 1, MINUTE);
        stock.confirm("a");
        keepOnlyTheMarks("hold0:a", "hold0:b");

        assertEnded(stock, "a", 4, LAPSED);

        assertThat(stock.hold("c", 6, MINUTE).state()).isEqualTo(HELD);
        assertEnded(stock, "a", 4, LAPSED);
        assertLevel(stock, 0, 6, 4);
    }

    @Test
    void aHoldWhoseAmountWasTakenByAForgottenOneIsNotSoldAsWell() {
        stock.hold("a", 5, MINUTE);
        stock.hold("b", 5, MINUTE);
        stock.confirm("a");
        keepOnlyTheMarks("hold0:a", "hold0:b");

        assertThat(stock.confirm("a").state()).isEqualTo(CONFIRMED);

        assertEnded(stock, "b", 5, LAPSED);
        assertLevel(stock, 0, 0, 10);
    }

    /** Leaves the stock as a sweeper whose clock is far ahead may, half-way through its pass. */
    private void keepOnlyTheMarks(String... names) {
        Cell old = cell();
        List<Mark> kept = raw.marks(old).stream()
                .filter(mark -> Set.of(names).contains(mark.name()))
                .toList();
        raw.remove(old.key(), old.epoch());
        Cell again =
                raw.create(new NewCell(old.key(), old.value(), old.attributes(), old.createdAt(), Optional.empty()));
        raw.apply(writer.add(again, 0, kept));
    }

    @Test
    void theEndingOfAForgottenHoldIsNotTakenForThatOfANewOneWithItsId() {
        stock.hold("a", 1, MINUTE);
        stock.confirm("a");
        Stock fast = ahead(HOUR.multipliedBy(3)).stock("seats");
        Hold anew = fast.hold("a", 2, MINUTE);

        assertThat(stock.lookUp("a")).isEqualTo(anew);
        assertThatThrownBy(() -> stock.confirm("a"))
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("clock");

        assertThat(fast.release("a").state()).isEqualTo(RELEASED);
        assertEnded(stock, "a", 2, RELEASED);
        assertLevel(stock, 9, 0, 1);
    }

    @Test
    void aSlowClocksHoldAfterAFastClocksReleaseStillHasItsAmountChecked() {
        ahead(MINUTE.multipliedBy(10)).stock("seats", TEN).release("a");

        assertThat(stock.hold("a", 3, MINUTE).state()).isEqualTo(RELEASED);

        assertEnded(stock, "a", 3, RELEASED);
        assertThatIllegalArgumentException().isThrownBy(() -> stock.hold("a", 4, MINUTE));
    }
}
