package io.counters.upgrade;

import static io.counters.HoldState.CONFIRMED;
import static io.counters.HoldState.HELD;
import static io.counters.HoldState.RELEASED;
import static io.counters.upgrade.Fleet.EAST;
import static io.counters.upgrade.Fleet.NO_SITE;
import static io.counters.upgrade.Request.ADD;
import static io.counters.upgrade.Request.GET;
import static io.counters.upgrade.Request.GET_COUNT;
import static io.counters.upgrade.Request.GONE;
import static io.counters.upgrade.Request.LIST_EVERY_KIND;
import static io.counters.upgrade.Request.LONG_LIFE;
import static io.counters.upgrade.Request.SUM;
import static io.counters.upgrade.Request.SWEEP;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.Hold;
import io.counters.Quota;
import io.counters.QuotaOptions;
import io.counters.Stock;
import io.counters.StockOptions;
import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.tck.SettableClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The release's process sweeps and reads beside stocks and quotas, which it knows nothing of. */
record SalesBesideTheRelease(Fleet fleet) {
    private static final List<String> SITES = List.of(NO_SITE, EAST);
    private static final int SWEEPS = 6;

    /** Each site has a sample of its own, since the first sweep leaves the next nothing to take. */
    void sweepAndReadAtRest() {
        for (String site : SITES) {
            var place = new Place(fleet.place().uri(), "sale-swept-at-" + site);
            Client release = fleet.in(place).releaseAt(site);
            SampleSale sale = SampleSale.write(place);
            try (var stored = new StoredRecords(place)) {
                List<Cell> cells = stored.cells();
                List<Mark> marks = stored.marks();
                List<Mark> live = marks.stream()
                        .filter(mark -> !mark.isExpired(Instant.now()))
                        .toList();

                assertSeesNothing(release);
                release.sweep();

                assertThat(stored.cells()).containsExactlyInAnyOrderElementsOf(cells);
                assertThat(stored.marks()).containsExactlyInAnyOrderElementsOf(live);
                assertThat(live).as("the sweep had expired records to take").hasSizeLessThan(marks.size());
            }
            assertThat(release.call(ADD, SampleSale.NAME)).isEqualTo("1");
            sale.assertAnswers(place);
        }
    }

    private static void assertSeesNothing(Client release) {
        assertThat(release.call(LIST_EVERY_KIND, "")).isEqualTo("[]");
        assertThat(release.call(GET, SampleSale.NAME)).isEqualTo("0");
        assertThat(release.call(SUM, SampleSale.NAME)).isEqualTo("0");
        assertThat(release.call(GET_COUNT, SampleSale.NAME)).isEqualTo(GONE);
    }

    /** Each round leaves expired keys beside its live records, so that the sweeps write what the seller is writing. */
    void sweepDuringASale() {
        var place = new Place(fleet.place().uri(), "sale-under-way");
        var clock = SettableClock.startingAt(Instant.now().minusSeconds(1));
        for (String site : SITES) {
            Client release = fleet.in(place).releaseAt(site);
            try (Counters today = place.client(site).clock(clock).noCleanUp().build()) {
                var sale = new Sale(today, "sale-at-" + site);
                int rounds = 0;
                long removed = 0;
                for (int i = 0; i < SWEEPS; i++) {
                    CompletableFuture<String> sweep = release.send(SWEEP, "", "");
                    do {
                        sale.sell(rounds++);
                    } while (!sweep.isDone());
                    removed += Long.parseLong(sweep.join());
                }
                assertThat(removed).isPositive();
                sale.assertSold(rounds);
            }
        }
    }

    private record Sale(Counters counters, String name) {
        private static final long PLENTY = 1_000_000;
        private static final Duration MOMENT = Duration.ofMillis(1);

        void sell(int round) {
            seats().add(3, "expired-" + round);
            for (String id : List.of("confirmed-", "released-", "extended-")) {
                seats().hold(id + round, 1, LONG_LIFE);
            }
            seats().confirm("confirmed-" + round);
            seats().release("released-" + round);
            seats().extend("extended-" + round, LONG_LIFE.multipliedBy(2));
            quota(MOMENT).tryAcquire(1, "expired-" + round);
            quota(LONG_LIFE).tryAcquire(1, "kept-" + round);
        }

        void assertSold(int rounds) {
            Instant pastTheFirstTime =
                    Instant.now().plus(LONG_LIFE.multipliedBy(3).dividedBy(2));
            for (int round = 0; round < rounds; round++) {
                assertThat(seats().release("confirmed-" + round).state()).isEqualTo(CONFIRMED);
                assertThat(seats().confirm("released-" + round).state()).isEqualTo(RELEASED);
                Hold extended = seats().lookUp("extended-" + round);
                assertThat(extended.state()).isEqualTo(HELD);
                assertThat(extended.lapsesAt().orElseThrow()).isAfter(pastTheFirstTime);
                assertThat(quota(LONG_LIFE).tryAcquire(1, "kept-" + round).allowed())
                        .isTrue();
            }
            SampleSale.assertLevel(seats(), rounds, rounds, rounds);
            assertThat(quota(LONG_LIFE).remaining()).isEqualTo(PLENTY - 2L * rounds);
        }

        private Stock seats() {
            return counters.stock(name, StockOptions.defaults().withKeyRetention(MOMENT));
        }

        private Quota quota(Duration keyRetention) {
            return counters.quota(
                    name, QuotaOptions.tokenBucket(PLENTY, LONG_LIFE).withKeyRetention(keyRetention));
        }
    }
}
