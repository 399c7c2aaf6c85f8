package io.counters.upgrade;

import static io.counters.HoldState.CONFIRMED;
import static io.counters.HoldState.HELD;
import static io.counters.HoldState.LAPSED;
import static io.counters.HoldState.NOT_FOUND;
import static io.counters.HoldState.REFUSED;
import static io.counters.HoldState.RELEASED;
import static io.counters.upgrade.Fleet.EAST;
import static io.counters.upgrade.Fleet.NO_SITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.Hold;
import io.counters.HoldState;
import io.counters.Quota;
import io.counters.QuotaOptions;
import io.counters.Stock;
import io.counters.StockLevel;
import io.counters.StockOptions;
import io.counters.tck.SettableClock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Stocks with holds in every state, and quotas of every plan, with a site and without, and the answers that they owe
 * wherever they go. The release has neither, so their clients are in this process. Their clocks stand still.
 */
final class SampleSale {
    /** Of one stock and one quota. */
    static final String NAME = "sample-sale";

    /** The stocks' age, which is past a brief hold and past the brief stock's retention of it. */
    private static final Duration AGE = Duration.ofHours(2);

    private static final Duration BRIEF = Duration.ofMinutes(1);
    private static final Duration LONG = Duration.ofHours(6);
    private static final Map<String, QuotaOptions> PLANS = Map.of(
            "", QuotaOptions.perWindow(10, Duration.ofSeconds(1)),
            "-bucket", QuotaOptions.tokenBucket(10, LONG),
            "-monthly", QuotaOptions.perCalendar(10, ChronoUnit.MONTHS, ZoneId.of("Europe/Paris")));

    private final Instant now = SettableClock.startingNow().instant();
    private final Map<String, Optional<Instant>> lapses = new HashMap<>();

    /** One site's client, with its own names. */
    private record Shop(Counters counters, SettableClock clock, String name) {
        Stock seats(StockOptions options) {
            return counters.stock(name, options);
        }

        Stock briefSeats(StockOptions options) {
            return counters.stock(name + "-brief", options);
        }

        Quota quota(String plan) {
            return counters.quota(name + plan, PLANS.get(plan).withKeyRetention(LONG));
        }
    }

    private SampleSale() {}

    static SampleSale write(Place place) {
        var sale = new SampleSale();
        sale.atEachSite(place, shop -> {
            var options = StockOptions.defaults().withInitialAmount(100);
            shop.clock().advance(AGE.negated());
            sale.writeBriefSeats(shop.briefSeats(options.withKeyRetention(BRIEF)));
            sale.writeSeats(shop.seats(options), shop.clock());
            shop.clock().set(sale.now);
            PLANS.keySet().forEach(plan -> writeQuota(shop.quota(plan)));
        });
        return sale;
    }

    /** Repeats the calls, and then ends the holds, so it can be done once in each place. */
    void assertAnswers(Place place) {
        atEachSite(place, shop -> {
            assertSeats(shop.seats(StockOptions.defaults().mustExist()));
            assertBriefSeats(shop.briefSeats(StockOptions.defaults().mustExist()));
            PLANS.keySet().forEach(plan -> assertQuota(shop.quota(plan)));
        });
    }

    private void atEachSite(Place place, Consumer<Shop> work) {
        for (String site : List.of(NO_SITE, EAST)) {
            SettableClock clock = SettableClock.startingAt(now);
            try (Counters counters = place.client(site).clock(clock).noCleanUp().build()) {
                work.accept(new Shop(counters, clock, site.equals(NO_SITE) ? NAME : NAME + "-" + site));
            }
        }
    }

    private void writeSeats(Stock seats, SettableClock clock) {
        seats.add(50, "restock");
        seats.hold("confirmed", 1, BRIEF);
        seats.confirm("confirmed");
        seats.hold("released", 2, BRIEF);
        seats.release("released");
        seats.release("released early");
        seats.hold("extended", 4, BRIEF);
        lapses.put("extended", seats.extend("extended", LONG).lapsesAt());
        lapses.put("held", seats.hold("held", 8, LONG).lapsesAt());
        lapses.put("lapsed", seats.hold("lapsed", 16, BRIEF).lapsesAt());
        clock.advance(AGE.dividedBy(2));
        // This stores the lapse above. Nobody has seen the next one by the time that it is asked for.
        lapses.put("due", seats.hold("due", 32, BRIEF).lapsesAt());
    }

    private void assertSeats(Stock seats) {
        assertLevel(seats, 137, 12, 1);
        assertThat(seats.add(50, "restock")).isTrue();
        assertHold("confirmed", seats.release("confirmed"), CONFIRMED, 1);
        assertHold("released", seats.confirm("released"), RELEASED, 2);
        assertHold("released early", seats.hold("released early", 3, LONG), RELEASED, 3);
        assertHold("extended", seats.hold("extended", 4, BRIEF), HELD, 4);
        assertHold("held", seats.hold("held", 8, LONG), HELD, 8);
        assertHold("lapsed", seats.confirm("lapsed"), LAPSED, 16);
        assertHold("due", seats.extend("due", LONG), LAPSED, 32);
        assertHold("too many", seats.hold("too many", 138, LONG), REFUSED, 138);
        assertLevel(seats, 137, 12, 1);

        assertThat(seats.confirm("extended").state()).isEqualTo(CONFIRMED);
        assertThat(seats.release("held").state()).isEqualTo(RELEASED);
        assertLevel(seats, 145, 0, 5);
    }

    /** The first record of each hold has expired by now, so any sweep takes it. */
    private void writeBriefSeats(Stock seats) {
        seats.hold("renewed", 1, BRIEF);
        lapses.put("renewed", seats.extend("renewed", LONG).lapsesAt());
        seats.hold("renewed and confirmed", 2, BRIEF);
        seats.extend("renewed and confirmed", LONG);
        seats.confirm("renewed and confirmed");
        seats.hold("forgotten", 4, BRIEF);
    }

    private void assertBriefSeats(Stock seats) {
        assertLevel(seats, 97, 1, 2);
        assertHold("renewed", seats.hold("renewed", 1, BRIEF), HELD, 1);
        assertHold("renewed and confirmed", seats.hold("renewed and confirmed", 2, BRIEF), CONFIRMED, 2);
        assertHold("forgotten", seats.confirm("forgotten"), NOT_FOUND, 0);

        assertThat(seats.confirm("renewed").state()).isEqualTo(CONFIRMED);
        assertLevel(seats, 97, 0, 3);
    }

    private static void writeQuota(Quota quota) {
        quota.tryAcquire(3, "key");
        quota.tryAcquire(4);
    }

    private static void assertQuota(Quota quota) {
        assertThat(quota.tryAcquire(3, "key").allowed()).as("%s", quota).isTrue();
        assertThat(quota.remaining()).as("%s", quota).isEqualTo(3);
        assertThat(quota.tryAcquire(4).retryAfter()).as("%s", quota).isPresent();
        assertThat(quota.tryAcquire(3, "another key").allowed()).as("%s", quota).isTrue();
    }

    private void assertHold(String id, Hold hold, HoldState state, long amount) {
        assertThat(List.of(hold.state(), hold.amount(), hold.lapsesAt()))
                .as(id)
                .isEqualTo(List.of(state, amount, lapses.getOrDefault(id, Optional.empty())));
    }

    static void assertLevel(Stock stock, long available, long held, long confirmed) {
        StockLevel level = stock.level();
        assertThat(List.of(level.available(), level.held(), level.confirmed()))
                .as("available, held and confirmed of %s", stock)
                .containsExactly(available, held, confirmed);
    }
}
