package io.counters.sale;

import static io.counters.HoldState.HELD;
import static io.counters.HoldState.LAPSED;
import static io.counters.HoldState.REFUSED;
import static io.counters.HoldState.RELEASED;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.Counters;
import io.counters.HoldState;
import io.counters.Stock;
import io.counters.StockLevel;
import io.counters.StockOptions;
import io.counters.processes.Report;
import io.counters.processes.RunFolder;
import io.counters.processes.WorkQueue;
import io.counters.processes.Worker;
import io.counters.sale.ShopMain.Event;
import io.counters.stores.PatientClient;
import io.counters.stores.RunningStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A whole sale on a real store, through four processes. */
class SaleRunTest {
    private static final String STOCK = "seats";
    private static final int SEATS = 500;
    private static final int SHOPS = 4;
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final List<String> BUYERS =
            IntStream.range(0, 5_000).mapToObj("buyer-%04d"::formatted).toList();

    /** Their process is killed while it waits for their payments. */
    private static final List<String> STRANDED = BUYERS.subList(0, 20);

    private final WorkQueue queue = new WorkQueue(this::note);
    private final Ledger ledger = new Ledger();
    private final Map<String, Worker> lastToldBy = new HashMap<>();
    private long lostReplies;

    @ParameterizedTest
    @MethodSource("io.counters.stores.RunningStore#chosen")
    void sellsEachSeatOnceAndTellsEveryBuyerTheSameAgain(String store) throws Exception {
        Path folder = RunFolder.create("sales", store);
        try (var running = RunningStore.start(store, folder);
                Counters counters = PatientClient.builder().uri(running.uri()).build();
                queue) {
            Instant began = Instant.now();
            Stock seats = counters.stock(STOCK, StockOptions.defaults().withInitialAmount(SEATS))
                    .start();
            List<Worker> shops = queue.start(SHOPS, folder, ShopMain.class, running.uri(), STOCK);
            List<Worker> survivors = shops.subList(1, SHOPS);

            openAndKill(shops.get(0), seats);
            sellOut(seats);
            askAgain(survivors);
            survivors.forEach(shop -> shop.give(ShopMain.COUNT_LOST_REPLIES));
            queue.runUntilDone();

            assertThat(ledger.faults(BUYERS, SEATS)).isEmpty();
            assertSoldOut(seats.level());
            assertEveryTroubleHappened();
            Map<HoldState, Long> outcomes =
                    BUYERS.stream().collect(groupingBy(ledger::outcome, TreeMap::new, counting()));
            System.out.printf(
                    "%s: %s, %d writes settled after a lost reply, %d s%n",
                    store,
                    outcomes,
                    lostReplies,
                    Duration.between(began, Instant.now()).toSeconds());
        }
    }

    /** Until the kill there are no more buyers than seats, so that the stranded are sure to get theirs. */
    private void openAndKill(Worker doomed, Stock seats) throws InterruptedException {
        letIn(STRANDED.size(), SEATS);
        queue.runUntil(() -> ledger.confirmed() >= SEATS / 10);
        STRANDED.forEach(buyer -> doomed.give(Visit.PAY_TOO_LATE.by(buyer)));
        queue.runUntil(() -> lastToldBy.keySet().containsAll(STRANDED));
        doomed.kill();
        assertThat(STRANDED)
                .as("holds that have outlived their process")
                .anyMatch(buyer -> seats.lookUp(buyer).state() == HELD);
        queue.giveUpOn(doomed);
    }

    private void sellOut(Stock seats) throws InterruptedException {
        letIn(SEATS, BUYERS.size());
        Instant end = Instant.now().plus(PATIENCE);
        queue.runUntil(() -> ledger.confirmed() >= SEATS || Instant.now().isAfter(end));
        assertThat(ledger.confirmed()).as("confirmed, at %s", seats.level()).isGreaterThanOrEqualTo(SEATS);
        queue.runUntilDone();
        assertSoldOut(seats.level());
    }

    private void letIn(int from, int to) {
        for (int number = from; number < to; number++) {
            queue.add(firstVisit(number).by(BUYERS.get(number)));
        }
    }

    private static Visit firstVisit(int number) {
        return switch (number % 20) {
            case 0, 1 -> Visit.WALK_AWAY;
            case 2, 3 -> Visit.CANCEL;
            case 4 -> Visit.PAY_AT_THE_LAST_MOMENT;
            case 5, 6 -> Visit.EXTEND_AND_PAY;
            default -> Visit.PAY;
        };
    }

    /** One in ten, who are enough for the seats that come back. */
    private static boolean comesBack(String buyer) {
        return buyer.endsWith("9");
    }

    /** Each buyer goes to the process after the one that answered last. */
    private void askAgain(List<Worker> survivors) {
        for (String buyer : BUYERS) {
            Worker next = survivors.get((survivors.indexOf(lastToldBy.get(buyer)) + 1) % survivors.size());
            queue.addFor(next, Visit.ASK_AGAIN.by(buyer));
        }
    }

    private void note(Report report) {
        if (report.is(Event.LOST_REPLIES)) {
            lostReplies += Long.parseLong(report.text());
            return;
        }
        String[] words = report.text().split(" ", 3);
        String buyer = words[1];
        HoldState state = HoldState.valueOf(words[2]);
        if (Visit.valueOf(words[0]) == Visit.ASK_AGAIN) {
            ledger.toldAgain(buyer, state);
            return;
        }
        ledger.told(buyer, state);
        lastToldBy.put(buyer, report.worker());
        if (state == REFUSED && comesBack(buyer) && ledger.confirmed() < SEATS) {
            queue.add(Visit.COME_BACK.by(buyer));
        }
    }

    private static void assertSoldOut(StockLevel level) {
        assertThat(List.of(level.available(), level.held(), level.confirmed()))
                .as("available, held and confirmed")
                .containsExactly(0L, 0L, (long) SEATS);
    }

    private void assertEveryTroubleHappened() {
        assertThat(lostReplies).as("writes whose replies were lost").isPositive();
        assertThat(STRANDED).allMatch(buyer -> ledger.outcome(buyer) == LAPSED);
        assertThat(BUYERS.stream().map(ledger::answers).distinct()).contains(Set.of(HELD), Set.of(HELD, RELEASED));
    }
}
