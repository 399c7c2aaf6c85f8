package io.counters.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.counters.CounterKind;
import io.counters.Counters;
import io.counters.HoldState;
import io.counters.Stock;
import io.counters.StockOptions;
import io.counters.core.DistributedCounters;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StockCommandsTest extends OnSqlite {
    private static final Duration HOUR = Duration.ofHours(1);

    @Test
    void describeShowsWhyASaleIsRefused() {
        Stock seats = seats(10);
        seats.hold("ann", 3, HOUR);
        seats.confirm("ann");
        Instant lapse = seats.hold("bob", 7, HOUR).lapsesAt().orElseThrow();

        assertThat(counters("stock", "describe", "seats").lines())
                .contains("available:   0", "held:        7", "confirmed:   3")
                .anyMatch(line -> line.startsWith("next lapse:  " + lapse.truncatedTo(ChronoUnit.SECONDS) + " (in "));
        assertThat(counters("describe", "seats", "--json").out())
                .startsWith("{\"kind\":\"stock\",\"name\":\"seats\",\"value\":0,")
                .contains("\"available\":0,\"held\":7,\"confirmed\":3,\"nextLapseAt\":\"" + lapse + "\"}");
        counters("stock", "look-up", "seats", "bob", "--json")
                .prints("{\"name\":\"seats\",\"id\":\"bob\",\"state\":\"held\",\"amount\":7,\"lapsesAt\":\"" + lapse
                        + "\"}");
        counters("stock", "look-up", "seats", "ann").prints("confirmed: 3");
        counters("stock", "look-up", "seats", "Ann").printsAndFails(3, "not-found", "no hold 'Ann'");
    }

    @Test
    void aSaleRunsFromTheCommandLineAndEachStepCanBeRepeated() {
        assertThat(counters("stock", "create", "seats", "5").lines()).contains("available:   5", "next lapse:  none");
        counters("stock", "create", "seats", "9").fails(4, "already", "stock add");

        for (int run = 0; run < 2; run++) {
            assertThat(counters("stock", "hold", "seats", "ann", "2", " 15 Minutes")
                            .out())
                    .startsWith("held: 2, until ");
        }
        JsonObject extended =
                counters("stock", "extend", "seats", "ann", "2h", "--json").json();
        assertThat(Instant.parse(extended.get("lapsesAt").getAsString()))
                .isAfter(Instant.now().plus(HOUR));
        counters("stock", "hold", "seats", "bob", "3", "1h").lines();
        for (int run = 0; run < 2; run++) {
            counters("stock", "confirm", "seats", "ann").prints("confirmed: 2");
            counters("stock", "release", "seats", "bob").prints("released: 3");
        }
        counters("stock", "hold", "seats", "ann", "2", "15m").prints("confirmed: 2");

        assertLevel(3, 0, 2);
    }

    @Test
    void aCommandThatDoesNotGetItsWayPrintsWhatIsInForceAndFails() {
        Stock seats = seats(5);
        seats.hold("sold", 2, HOUR);
        seats.confirm("sold");
        seats.hold("gone", 1, HOUR);
        seats.release("gone");

        counters("stock", "hold", "seats", "big", "4", "1h").printsAndFails(4, "refused: 4", "Too little");
        counters("stock", "hold", "seats", "gone", "1", "1h").printsAndFails(4, "released: 1", "is released");
        counters("stock", "confirm", "seats", "gone").printsAndFails(4, "released: 1", "nothing changed");
        counters("stock", "release", "seats", "sold").printsAndFails(4, "confirmed: 2", "is confirmed");
        counters("stock", "extend", "seats", "sold", "1h").printsAndFails(4, "confirmed: 2", "is confirmed");
        counters("stock", "confirm", "seats", "big").printsAndFails(3, "not-found", "no hold 'big'");

        assertLevel(3, 0, 2);
    }

    @Test
    void aHoldOfADeadProcessShowsAsLapsedAtItsSiteAndAsOverdueAtAnother() {
        try (Counters past = DistributedCounters.builder()
                .uri(uri)
                .site("eu")
                .clock(Clock.offset(Clock.systemUTC(), HOUR.negated()))
                .build()) {
            past.stock("seats", StockOptions.defaults().withInitialAmount(5)).hold("ann", 2, Duration.ofMinutes(1));
        }

        Run elsewhere = counters("stock", "describe", "seats");
        assertThat(elsewhere.lines()).contains("held:        2");
        assertThat(elsewhere.err()).contains("Warning", "--site");
        assertThat(counters("stock", "look-up", "seats", "ann").err()).contains("Warning", "--site");

        counters("list", "--json", "--site", "eu").prints("{\"kind\":\"stock\",\"name\":\"seats\",\"value\":5}");
        assertThat(counters("stock", "look-up", "seats", "ann").out()).matches("lapsed: 2, until .* ago\\)\\R");
        assertThat(counters("stock", "confirm", "seats", "ann").exit()).isEqualTo(4);
        assertThat(counters("stock", "release", "seats", "ann").lines())
                .singleElement()
                .asString()
                .startsWith("lapsed");
        assertLevel(5, 0, 0);
    }

    @Test
    void oneExtensionTooManyIsARefusal() {
        Stock seats = seats(5);
        seats.hold("ann", 2, HOUR);
        for (int days = 1; days <= 8; days++) {
            seats.extend("ann", Duration.ofDays(days));
        }

        counters("stock", "extend", "seats", "ann", "20 days").fails(4, "8 extensions", "nothing changed");
    }

    @Test
    void releasingAnUnknownIdIsNoQuietSuccess() {
        Stock seats = seats(5);

        assertThat(counters("stock", "release", "seats", "typo")
                        .prints("released")
                        .err())
                .contains("Warning", "no hold had the id 'typo'");
        assertThat(seats.hold("typo", 1, HOUR).state()).isEqualTo(HoldState.RELEASED);
    }

    @Test
    void addCountsOnceForAKeyAndEachTimeWithout() {
        seats(5);

        for (int run = 0; run < 2; run++) {
            counters("stock", "add", "seats", "10", "--key", "delivery").prints("added");
            counters("stock", "add", "seats", "-1", "--json")
                    .prints("{\"kind\":\"stock\",\"name\":\"seats\",\"result\":\"added\"}");
        }
        counters("stock", "add", "seats", "-14").fails(4, "Too little");
        counters("stock", "add", "seats", Long.toString(Long.MAX_VALUE)).fails(4, "seats");

        assertLevel(13, 0, 0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            create other -1                   | negative
            create other 1 --key-retention 0  | retention
            add seats 0                       | amount
            hold seats bob 0 1h               | amount
            hold seats bob 1 31d              | 30 days
            hold seats bob 1 soon             | such as 500ms
            hold seats bob 1                  | TIME
            hold seats ann 3 1h               | "ann" was used to hold 2
            extend seats ann 0                | 1 ms
            """)
    void wrongArgumentsChangeNothing(String line, String explanation) {
        seats(5).hold("ann", 2, HOUR);

        counters(("stock " + line).split(" ")).fails(2, explanation);

        assertLevel(3, 2, 0);
        assertThat(application.admin().list(CounterKind.STOCK, "")).containsExactly("seats");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "describe typo",
                "look-up typo a",
                "add typo 1",
                "hold typo a 1 1h",
                "confirm typo a",
                "release typo a",
                "extend typo a 1h"
            })
    void aMistypedNameIsAnErrorAndCreatesNothing(String line) {
        counters(("stock " + line).split(" ")).fails(3, "typo");
        counters("list").prints();
    }

    @Test
    void anIdIsExactAndCannotDriveTheTerminal() {
        String id = "- a\033[2J\n%s \"é\"";
        seats(5);

        JsonObject held = counters("stock", "hold", "--json", "--", "seats", id, "1", "1h")
                .json();

        assertThat(held.get("id").getAsString()).isEqualTo(id);
        assertThat(application.stock("seats").confirm(id).state()).isEqualTo(HoldState.CONFIRMED);
        assertThat(counters("stock", "release", "-q", "--", "seats", id).err())
                .hasLineCount(1)
                .contains("a\\u001b[2J\\u000a%s");
    }

    @Test
    void theCommandsForCountersTakeAStockOnlyWhenItsKindIsGiven() {
        seats(5);

        counters("get", "seats").fails(3, "--kind stock");
        counters("delete", "seats", "-y").fails(3, "--kind stock");
        assertThat(counters("add", "seats", "1").prints("1").err()).contains("Warning", "the stock 'seats'");
        counters("get", "seats").prints("1");
        counters("get", "seats", "--kind", "stock").prints("5");
        counters("describe", "seats").fails(2, "--kind long or --kind stock");

        counters("delete", "seats", "--kind", "stock").fails(4, "the stock 'seats'", "--yes");
        counters("delete", "seats", "--kind", "stock", "-y").prints("deleted");
        counters("list", "--json").prints("{\"kind\":\"long\",\"name\":\"seats\",\"value\":1}");
    }

    private Stock seats(long amount) {
        return application
                .stock("seats", StockOptions.defaults().withInitialAmount(amount))
                .start();
    }

    private void assertLevel(long available, long held, long confirmed) {
        var level = application.stock("seats").level();
        assertThat(new long[] {level.available(), level.held(), level.confirmed()})
                .containsExactly(available, held, confirmed);
    }
}
