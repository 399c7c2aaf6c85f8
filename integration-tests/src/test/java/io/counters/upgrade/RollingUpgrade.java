package io.counters.upgrade;

import static io.counters.upgrade.Fleet.EAST;
import static io.counters.upgrade.Fleet.NO_SITE;
import static io.counters.upgrade.Fleet.WEST;
import static io.counters.upgrade.Request.ADD;
import static io.counters.upgrade.Request.ADD_KEYED;
import static io.counters.upgrade.Request.ADD_TO_SHORT_LIVED;
import static io.counters.upgrade.Request.ADD_WITH_EXPIRING_KEY;
import static io.counters.upgrade.Request.BEGIN_UP_DOWN_WAIT;
import static io.counters.upgrade.Request.BEGIN_WAIT;
import static io.counters.upgrade.Request.COUNT_DOWN;
import static io.counters.upgrade.Request.COUNT_DOWN_TASK;
import static io.counters.upgrade.Request.COUNT_UP;
import static io.counters.upgrade.Request.COUNT_UP_TASK;
import static io.counters.upgrade.Request.DONE;
import static io.counters.upgrade.Request.END_WAIT;
import static io.counters.upgrade.Request.GET;
import static io.counters.upgrade.Request.GET_COUNT;
import static io.counters.upgrade.Request.GONE;
import static io.counters.upgrade.Request.IS_WAITING;
import static io.counters.upgrade.Request.JOIN_EXPIRING_LATCH;
import static io.counters.upgrade.Request.JOIN_EXPIRING_UP_DOWN_LATCH;
import static io.counters.upgrade.Request.JOIN_LATCH;
import static io.counters.upgrade.Request.JOIN_SHORT_LIVED_LATCH;
import static io.counters.upgrade.Request.JOIN_SHORT_LIVED_XDC_LATCH;
import static io.counters.upgrade.Request.JOIN_UP_DOWN_LATCH;
import static io.counters.upgrade.Request.JOIN_XDC_LATCH;
import static io.counters.upgrade.Request.JOIN_XDC_UP_DOWN_LATCH;
import static io.counters.upgrade.Request.NEXT_ID;
import static io.counters.upgrade.Request.RESIZE;
import static io.counters.upgrade.Request.SHARDED_ADD;
import static io.counters.upgrade.Request.SHARDED_ADD_KEYED;
import static io.counters.upgrade.Request.SUM;
import static io.counters.upgrade.Request.TAKE_KEYED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.counters.spi.Cell;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The release and today's code work on the same records at once, beside each other's sweeps and today's background
 * clean-up, and count exactly. It shares the moves' server and processes.
 */
abstract class RollingUpgrade extends BackupAndMove {
    private static final int ROUNDS = 12;

    private Fleet fleet;
    private Group everyone;

    @BeforeEach
    final void takeFleet() {
        fleet = fleet();
        everyone = fleet.everyone();
    }

    @Test
    void everyAddToAnAtomicLongGetsItsOwnValueAndEveryKeyCountsOnce() {
        List<String> values = new ArrayList<>();
        List<String> firstResults = new ArrayList<>();
        fleet.whileSweeping(() -> {
            for (int round = 0; round < ROUNDS; round++) {
                var plain = everyone.send(ADD, "orders", "");
                var keyed = everyone.send(ADD_KEYED, "orders", "key-" + round);
                for (Client client : fleet.at(NO_SITE).clients()) {
                    values.add(client.call(ADD_WITH_EXPIRING_KEY, "orders", "brief-" + values.size()));
                }
                values.addAll(plain.join());
                firstResults.add(keyed.join().get(0));
                assertThat(keyed.join()).containsOnly(firstResults.get(round));
            }
        });
        values.addAll(firstResults);

        int total = ROUNDS * (everyone.size() + 3);
        assertThat(values).containsExactlyInAnyOrderElementsOf(numbers(total));
        for (int round = 0; round < ROUNDS; round++) {
            assertThat(everyone.call(ADD_KEYED, "orders", "key-" + round)).containsOnly(firstResults.get(round));
        }
        assertAllRead(everyone, GET, "orders", total);
    }

    @Test
    void aBoundHolds() {
        fleet.whileSweeping(() -> {
            List<CompletableFuture<List<String>>> takes = IntStream.range(0, ROUNDS)
                    .mapToObj(key -> everyone.send(TAKE_KEYED, "seats", "key-" + key))
                    .toList();

            assertThat(takes.stream().map(CompletableFuture::join))
                    .filteredOn(results -> results.contains("true"))
                    .hasSize(Request.SEATS)
                    .allSatisfy(results -> assertThat(results).containsOnly("true"));
        });

        assertAllRead(everyone, GET, "seats", 0);
    }

    @Test
    void aShardedCounterSumsEveryAddAndEveryKeyOnce() {
        List<Client> resizers = fleet.at(NO_SITE).clients();
        List<String> names = List.of("resized-by-the-release", "resized-today");
        // The release can lose adds that race a resize, so the counters reach their maximum before the load begins.
        for (int i = 0; i < names.size(); i++) {
            resizers.get(i).call(SHARDED_ADD, names.get(i));
            resizers.get(i).call(RESIZE, names.get(i));
        }

        fleet.whileSweeping(() -> sideBySide(names, name -> {
            for (int round = 0; round < ROUNDS; round++) {
                var plain = everyone.send(SHARDED_ADD, name, "");
                assertThat(everyone.call(SHARDED_ADD_KEYED, name, "key-" + round))
                        .containsOnlyOnce("true");
                plain.join();
            }
        }));

        sideBySide(names, name -> {
            for (int round = 0; round < ROUNDS; round++) {
                assertThat(everyone.call(SHARDED_ADD_KEYED, name, "key-" + round))
                        .containsOnly("false");
            }
            assertAllRead(everyone, SUM, name, 1 + ROUNDS * (everyone.size() + 1));
        });
    }

    @Test
    void noIdIsGivenTwiceOrLeftOut() {
        List<String> ids = new ArrayList<>();
        int calls = ROUNDS * Request.ID_BLOCK;

        fleet.whileSweeping(() -> IntStream.range(0, calls).forEach(call -> ids.addAll(everyone.call(NEXT_ID, "ids"))));

        assertThat(ids).containsExactlyInAnyOrderElementsOf(numbers(calls * everyone.size()));
    }

    @Test
    void aCountDownLatchOpensAtItsLastTaskForWaitersOfBothVersions() {
        List<Latch> latches = latches("down", JOIN_LATCH, JOIN_EXPIRING_LATCH, JOIN_XDC_LATCH);

        fleet.whileSweeping(() -> sideBySide(latches, latch -> {
            Group group = latch.group();
            String name = latch.name();
            assertThat(group.call(latch.join(), name, 1 + ROUNDS * (group.size() + 1)))
                    .containsOnly(DONE);
            group.call(BEGIN_WAIT, name);
            for (int round = 0; round < ROUNDS; round++) {
                var anonymous = group.send(COUNT_DOWN, name, "");
                latch.assertCountedOnce(group.call(COUNT_DOWN_TASK, name, "task-" + round));
                assertThat(anonymous.join()).containsOnly(DONE);
            }
            assertOnlyTheLastTaskIsLeft(latch);

            assertThat(latch.finisher().call(COUNT_DOWN_TASK, name, "last")).isEqualTo("true");

            assertThat(group.call(END_WAIT, name)).containsOnly(DONE);
        }));

        latches.forEach(latch -> assertAllRead(latch.group(), GET_COUNT, latch.name(), 0));
    }

    @Test
    void anUpDownLatchOpensAtItsLastTaskForWaitersOfBothVersions() {
        List<Latch> latches = latches("up", JOIN_UP_DOWN_LATCH, JOIN_EXPIRING_UP_DOWN_LATCH, JOIN_XDC_UP_DOWN_LATCH);

        fleet.whileSweeping(() -> sideBySide(latches, latch -> {
            Group group = latch.group();
            String name = latch.name();
            // An XDC latch can open early unless it is counted up only at the site of its waiters.
            Group starters = latch.spansSites() ? fleet.at(EAST) : group;
            assertThat(group.call(latch.join(), name)).containsOnly(DONE);
            assertThat(starters.call(COUNT_UP_TASK, name, "last")).containsOnlyOnce("true");
            starters.call(BEGIN_UP_DOWN_WAIT, name);
            for (int round = 0; round < ROUNDS / 2; round++) {
                var anonymous = starters.send(COUNT_UP, name, "");
                assertThat(starters.call(COUNT_UP_TASK, name, "task-" + round)).containsOnlyOnce("true");
                assertThat(anonymous.join()).containsOnly(DONE);
                assertAllRead(group, GET_COUNT, name, 2 + starters.size());
                anonymous = starters.send(COUNT_DOWN, name, "");
                latch.assertCountedOnce(group.call(COUNT_DOWN_TASK, name, "task-" + round));
                assertThat(anonymous.join()).containsOnly(DONE);
            }
            assertOnlyTheLastTaskIsLeft(new Latch(name, latch.join(), starters, latch.finisher()));

            assertThat(latch.finisher().call(COUNT_DOWN_TASK, name, "last")).isEqualTo("true");
            if (!latch.spansSites()) {
                // The other version's waiter must see a zero that has already passed.
                latch.finisher().call(COUNT_UP, name);
            }

            assertThat(starters.call(END_WAIT, name)).containsOnly(DONE);
        }));

        latches.forEach(latch -> assertAllRead(latch.group(), GET_COUNT, latch.name(), latch.spansSites() ? 0 : 1));
    }

    @Test
    void anExpiredLatchEndsWaitersOfBothVersionsAndItsNameServesAgain() {
        List<Latch> latches = latches("brief", JOIN_SHORT_LIVED_LATCH, JOIN_SHORT_LIVED_LATCH);

        fleet.whileSweeping(() -> sideBySide(latches, latch -> {
            Group group = latch.group();
            String name = latch.name();
            latch.finisher().call(latch.join(), name, 2);
            // On a busy machine the latch may expire before this, which changes nothing below.
            group.call(COUNT_DOWN_TASK, name, "task");
            group.call(BEGIN_WAIT, name);
            assertThat(group.call(END_WAIT, name)).containsOnly(GONE);

            assertThat(group.call(JOIN_EXPIRING_LATCH, name, 3)).containsOnly(DONE);
            assertThat(group.call(COUNT_DOWN_TASK, name, "task")).containsExactlyInAnyOrder("true", "false");
        }));

        latches.forEach(latch -> assertAllRead(latch.group(), GET_COUNT, latch.name(), 2));
    }

    @Test
    void theReleaseCountsExactlyBesideFailuresAndAFinalStep() {
        new JobsBesideTheRelease(fleet).shareALatchOfOneRecord();
    }

    @Test
    void theReleaseSeesAnAbortWhenTheLastTaskFailsPastTheLimit() {
        new JobsBesideTheRelease(fleet).passTheLimitOnTheLastTask();
    }

    @Test
    void theReleaseRejectsAShardedLatchAndItsSweepLeavesItWhole() {
        new JobsBesideTheRelease(fleet).meetAShardedLatch();
    }

    @Test
    void theReleaseSeesNoStockOrQuotaAndItsSweepTakesOnlyTheirExpiredRecords() {
        new SalesBesideTheRelease(fleet).sweepAndReadAtRest();
    }

    @Test
    void theReleaseSweepsDuringASaleAndNothingIsLost() {
        new SalesBesideTheRelease(fleet).sweepDuringASale();
    }

    @Test
    void eachVersionSweepsAwayTheOthersExpiredLatch() {
        Fleet withoutCleanUp = fleet.in(new Place(uri(), "swept"));
        for (String site : List.of(NO_SITE, EAST)) {
            List<Client> clients = withoutCleanUp.at(site).clients();
            for (int i = 0; i < clients.size(); i++) {
                Client creator = clients.get(i);
                Client sweeper = clients.get(1 - i);
                String name = "swept-" + i;
                await().pollInSameThread().atMost(Duration.ofMinutes(2)).until(() -> sweeper.sweep() == 0);

                creator.call(JOIN_SHORT_LIVED_LATCH, name, 1);

                await().pollInSameThread().atMost(Duration.ofMinutes(2)).until(() -> sweeper.sweep() > 0);
            }
        }
    }

    /** Nobody sweeps here, or visits what has expired, so only background clean-up can remove it. */
    @Test
    void cleanUpRemovesWhatTheReleaseLeftExpiredAndNothingLive() {
        SampleData live = SampleData.write(fleet);
        Client release = fleet.releaseAt(NO_SITE);
        String firstResult = release.call(ADD_KEYED, "mixed-keys", "kept");
        for (int round = 0; round < ROUNDS; round++) {
            release.call(ADD_WITH_EXPIRING_KEY, "mixed-keys", "brief-" + round);
            assertThat(release.call(ADD_TO_SHORT_LIVED, "litter-" + round, "key"))
                    .isEqualTo("1");
        }
        for (String site : List.of(NO_SITE, EAST, WEST)) {
            Client client = fleet.releaseAt(site);
            assertThat(client.call(ADD_TO_SHORT_LIVED, "litter-at-" + site, "key"))
                    .isEqualTo("1");
            assertThat(client.call(JOIN_SHORT_LIVED_LATCH, "litter", 2)).isEqualTo(DONE);
            client.call(COUNT_DOWN_TASK, "litter", "task");
        }
        assertThat(fleet.releaseAt(EAST).call(JOIN_SHORT_LIVED_XDC_LATCH, "litter-xdc", 3))
                .isEqualTo(DONE);
        fleet.releaseAt(EAST).call(COUNT_DOWN_TASK, "litter-xdc", "task-east");
        fleet.releaseAt(WEST).call(COUNT_DOWN_TASK, "litter-xdc", "task-west");

        try (var stored = new StoredRecords(fleet.place())) {
            await().pollInSameThread()
                    .pollInterval(Duration.ofMillis(500))
                    .atMost(Duration.ofMinutes(2))
                    .untilAsserted(() -> {
                        List<Cell> cells = stored.cells();
                        assertThat(cells.stream().map(Cell::key).filter(key -> key.contains("/litter")))
                                .isEmpty();
                        assertThat(cells)
                                .filteredOn(cell -> cell.key().endsWith("/mixed-keys"))
                                .singleElement()
                                .satisfies(
                                        cell -> assertThat(stored.marks(cell)).hasSize(1));
                    });
        }

        assertThat(release.call(ADD_KEYED, "mixed-keys", "kept")).isEqualTo(firstResult);
        assertAllRead(everyone, GET, "mixed-keys", 1 + ROUNDS);
        live.assertAnswers(fleet);
    }

    /** A latch, the clients that can use it, and the one of them that takes a step alone. */
    private record Latch(String name, Request join, Group group, Client finisher) {
        boolean spansSites() {
            return join == JOIN_XDC_LATCH || join == JOIN_XDC_UP_DOWN_LATCH;
        }

        /** Each site of an XDC latch may be told that a task is new. */
        void assertCountedOnce(List<String> results) {
            assertThat(results).as(name).isSubsetOf("true", "false");
            assertThat(results.stream().filter("true"::equals)).as(name).hasSizeBetween(1, spansSites() ? 2 : 1);
        }
    }

    /** Returns two latches of each kind, with a site and without where it can be, and a finisher of each version. */
    private List<Latch> latches(String prefix, Request... kinds) {
        List<Latch> latches = new ArrayList<>();
        for (int kind = 0; kind < kinds.length; kind++) {
            boolean xdc = kinds[kind] == JOIN_XDC_LATCH || kinds[kind] == JOIN_XDC_UP_DOWN_LATCH;
            for (int i = 0; i < 2; i++) {
                Group group = xdc ? fleet.at(EAST, WEST) : fleet.at(i == 0 ? NO_SITE : EAST);
                Client finisher = group.clients().get((kind + i) % 2);
                latches.add(new Latch(prefix + "-" + latches.size(), kinds[kind], group, finisher));
            }
        }
        return latches;
    }

    private static void assertOnlyTheLastTaskIsLeft(Latch latch) {
        assertThat(latch.group().call(COUNT_DOWN_TASK, latch.name(), "task-0")).containsOnly("false");
        assertAllRead(latch.group(), GET_COUNT, latch.name(), 1);
        assertThat(latch.group().call(IS_WAITING, latch.name()))
                .as(latch.name())
                .containsOnly("true");
    }

    private static void assertAllRead(Group group, Request read, String name, int expected) {
        assertThat(group.call(read, name)).as(name).containsOnly(String.valueOf(expected));
    }

    private static <T> void sideBySide(List<T> items, Consumer<T> work) {
        CompletableFuture.allOf(items.stream()
                        .map(item ->
                                CompletableFuture.runAsync(() -> work.accept(item), task -> new Thread(task).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    private static List<String> numbers(int last) {
        return IntStream.rangeClosed(1, last).mapToObj(String::valueOf).toList();
    }
}
