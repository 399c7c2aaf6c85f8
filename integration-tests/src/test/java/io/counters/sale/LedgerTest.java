package io.counters.sale;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.HoldState;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that the sale's check can fail. */
class LedgerTest {
    @ParameterizedTest
    @CsvSource({
        "REFUSED HELD CONFIRMED, CONFIRMED, 1",
        "HELD RELEASED, RELEASED, 0",
        "HELD LAPSED, LAPSED, 0",
        "HELD, LAPSED, 0",
        "REFUSED, REFUSED, 0"
    })
    void passesASoundSale(String during, String after, int seats) {
        assertThat(faults(during, after, seats)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"HELD CONFIRMED, CONFIRMED, 0", "HELD RELEASED, RELEASED, 1"})
    void findsASeatTooManyOrTooFew(String during, String after, int seats) {
        assertThat(faults(during, after, seats)).singleElement().asString().contains("were confirmed for " + seats);
    }

    @ParameterizedTest
    @CsvSource({
        "HELD CONFIRMED LAPSED, CONFIRMED, 1",
        "HELD CONFIRMED, CONFIRMED RELEASED, 1",
        "HELD CONFIRMED, '', 1",
        "HELD LAPSED, CONFIRMED, 0",
        "HELD NOT_FOUND, LAPSED, 0",
        "HELD, HELD, 0",
        "HELD, REFUSED, 0",
        "REFUSED, CONFIRMED, 0",
        "'', REFUSED, 0"
    })
    void findsABuyerWhoIsToldTwoThingsOrNothing(String during, String after, int seats) {
        assertThat(faults(during, after, seats)).singleElement().asString().startsWith("ann was told");
    }

    private static List<String> faults(String during, String after, int seats) {
        var ledger = new Ledger();
        states(during).forEach(state -> ledger.told("ann", state));
        states(after).forEach(state -> ledger.toldAgain("ann", state));
        return ledger.faults(List.of("ann"), seats);
    }

    private static Stream<HoldState> states(String words) {
        return Stream.of(words.split(" ")).filter(word -> !word.isEmpty()).map(HoldState::valueOf);
    }
}
