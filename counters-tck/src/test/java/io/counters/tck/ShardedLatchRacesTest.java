package io.counters.tck;

import static io.counters.tck.LatchCalls.assertSplit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchAbortedException;
import io.counters.LatchNotFoundException;
import io.counters.LatchOptions;
import io.counters.OutcomeUnknownException;
import io.counters.spi.Cell;
import io.counters.spi.Deadline;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A sharded latch's endings, with a count at every point of them, and they at every point of a count. */
class ShardedLatchRacesTest extends OnMemory {
    private static final LatchOptions SHARDED = LatchOptions.defaults().withShards(2);
    private static final LatchOptions EXPIRING = SHARDED.withExpireAfterWrite(HOUR);

    /** Two tasks of one shard, and one of the other. */
    private static final String EARLIER = "a";

    private static final String SAME_SHARD = "b";
    private static final String OTHER_SHARD = "d";

    /**
     * Has {@code inner} run in full before each request of {@code outer} in turn, on a new latch of two each time, of
     * which one task is done. With {@code swap} it is the other way round.
     */
    private void atEveryPoint(
            LatchOptions options,
            boolean swap,
            Consumer<String> prepare,
            BiConsumer<FaultyStore, String> outer,
            BiConsumer<FaultyStore, String> inner,
            Consumer<DistributedCountDownLatch> check) {
        AtomicBoolean reached = new AtomicBoolean(true);
        for (int point = 0; reached.getAndSet(false); point++) {
            String name = "job" + point;
            DistributedCountDownLatch latch = client().createCountDownLatch(name, 2, options);
            latch.countDown(EARLIER);
            prepare.accept(name);
            FaultyStore store = faultyStore();
            AtomicInteger before = new AtomicInteger(point);
            store.network().before(request -> before.getAndDecrement() == 0, () -> {
                reached.set(true);
                (swap ? outer : inner).accept(faultyStore(), name);
            });
            (swap ? inner : outer).accept(store, name);
            if (reached.get()) {
                check.accept(latch);
            } else {
                assertThat(point).isGreaterThan(1);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({SAME_SHARD + ",false", SAME_SHARD + ",true", OTHER_SHARD + ",false", OTHER_SHARD + ",true"})
    void theLastCountThatCrossesAnAbortEitherOpensTheLatchOrIsRefused(String task, boolean swap) {
        List<Boolean> accepted = new CopyOnWriteArrayList<>();
        atEveryPoint(
                SHARDED,
                swap,
                name -> {},
                (store, name) -> client(store).getCountDownLatch(name).abort("cancelled"),
                (store, name) -> accepted.add(counts(client(store), name, task, LatchAbortedException.class)),
                latch -> {
                    if (accepted.get(accepted.size() - 1)) {
                        assertThat(latch.getCount()).isZero();
                        assertThat(latch.countDown(EARLIER)).isFalse();
                    } else {
                        LatchCalls.assertAllAborted(latch, "cancelled");
                        assertSplit(latch, 1, 1, 0);
                    }
                });
        assertThat(accepted).contains(true, false);
    }

    @Test
    void anAbortByASlowerClockKeepsTheLifetimeOfTheLastCount() {
        DistributedCountDownLatch latch = client().createCountDownLatch("job", 3, EXPIRING);
        latch.countDown(EARLIER);
        Clock ahead = Clock.offset(clock, Duration.ofMinutes(10));
        client(faultyStore(), builder -> builder.clock(ahead))
                .getCountDownLatch("job")
                .countDown(SAME_SHARD);
        latch.abort("cancelled");

        clock.advance(HOUR.plusMinutes(10).minusMillis(1));
        LatchCalls.assertAllAborted(latch, "cancelled");
        clock.advance(Duration.ofMillis(1));
        assertThat(catchThrowable(latch::getCount)).isInstanceOf(LatchNotFoundException.class);
    }

    @ParameterizedTest
    @CsvSource({SAME_SHARD + ",false", SAME_SHARD + ",true", OTHER_SHARD + ",false", OTHER_SHARD + ",true"})
    void aCountThatCrossesAFastClocksExpiryIsRefusedOrKeepsTheLatch(String task, boolean swap) {
        List<Boolean> accepted = new CopyOnWriteArrayList<>();
        Clock ahead = Clock.offset(clock, Duration.ofSeconds(1));
        atEveryPoint(
                EXPIRING,
                swap,
                name -> clock.advance(HOUR.minusMillis(500)),
                (store, name) -> {
                    var unused = catchThrowable(
                            client(store, builder -> builder.clock(ahead)).getCountDownLatch(name)::getCount);
                },
                (store, name) -> accepted.add(counts(client(store), name, task, LatchNotFoundException.class)),
                latch -> {
                    if (accepted.get(accepted.size() - 1)) {
                        assertThat(latch.getCount()).isZero();
                    } else {
                        LatchCalls.assertAllNotFound(latch);
                    }
                });
        assertThat(accepted).contains(true, false);
    }

    @ParameterizedTest
    @CsvSource({SAME_SHARD + ",false", SAME_SHARD + ",true", OTHER_SHARD + ",false", OTHER_SHARD + ",true"})
    void aCountThatCrossesADeletionLeavesNoShardThatTakesAnother(String task, boolean swap) {
        atEveryPoint(
                SHARDED,
                swap,
                name -> {},
                (store, name) -> client(store).admin().deleteLatch(name),
                (store, name) -> {
                    var unused = counts(client(store), name, task, LatchNotFoundException.class);
                },
                latch -> {
                    assertThat(storedCells()).isEmpty();
                    assertThatThrownBy(() -> latch.countDown(task)).isInstanceOf(LatchNotFoundException.class);
                });
    }

    private static boolean counts(Counters counters, String name, String task, Class<?> refusal) {
        Throwable thrown = catchThrowable(() -> counters.getCountDownLatch(name).countDown(task));
        if (thrown != null) {
            assertThat(thrown).isInstanceOf(refusal);
        }
        return thrown == null;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCountIsOneWriteToOneShard(boolean expires) {
        FaultyStore store = faultyStore();
        DistributedCountDownLatch latch = client(store).createCountDownLatch("job", 9, expires ? EXPIRING : SHARDED);
        latch.countDown(EARLIER);
        List<Request> requests = new CopyOnWriteArrayList<>();
        store.network().observe(requests::add);

        latch.countDown(SAME_SHARD);

        assertThat(requests).singleElement().matches(Request::isChange);
        assertThat(storedCells()).hasSize(2);
        latch.countDown(OTHER_SHARD);
        assertThat(storedCells()).hasSize(3);
    }

    @Test
    void aDeletionThatStoppedHalfWayIsFinishedByTheNextCreator() {
        DistributedCountDownLatch old = client().createCountDownLatch("job", 3, SHARDED);
        old.countDownAll(List.of(EARLIER, OTHER_SHARD));
        FaultyStore store = faultyStore();
        store.network().whenever(Request::isRemove, Fault.REJECT);
        assertThatThrownBy(() -> client(store).admin().deleteLatch("job")).isInstanceOf(OutcomeUnknownException.class);

        DistributedCountDownLatch next = client().createCountDownLatch("job", 2, SHARDED);

        assertThat(storedCells()).hasSize(1);
        assertThat(next.getCount()).isEqualTo(2);
        LatchCalls.assertAllNotFound(old);
    }

    @Test
    void aShardThatIsLostAndMadeAgainCountsNoTaskTwice() {
        DistributedCountDownLatch latch = client().createCountDownLatch("job", 2, SHARDED);
        latch.countDown(EARLIER);

        remove("/latch-shard/");
        latch.countDown(EARLIER);

        assertThat(latch.getCount()).isOne();
    }

    @Test
    void aSiteSweepsItsOwnShardsOnceTheirHeadIsGone() {
        Counters counters = clientAt("eu.west");
        counters.createCountDownLatch("job", 2, SHARDED).countDown(EARLIER);
        remove("/latch/");

        assertThat(clientAt("west").admin().sweep()).isZero();
        assertThat(counters.admin().sweep()).isOne();

        assertThat(storedCells()).isEmpty();
    }

    private void remove(String kind) {
        for (Cell cell : storedCells()) {
            if (cell.key().contains(kind)) {
                stores.get(0).remove(cell.key(), cell.epoch(), Deadline.after(PATIENCE));
            }
        }
    }

    @Test
    void moreTasksThanTheTotalLeaveItOpenWithASplitThatAddsUp() {
        DistributedCountDownLatch latch = client().createCountDownLatch("job", 2, SHARDED);

        numbered("task", 5).forEach(task -> latch.fail(task, "no disk"));
        latch.abort("too late");

        assertThat(latch.getCount()).isZero();
        assertSplit(latch, 0, 0, 2);
    }

    @Test
    void aLatchThatACopyLeftHalfWrittenCountsNothingUntilTheCopyIsFinished() {
        Counters source = client(FaultyStore.inMemory());
        source.createCountDownLatch("job", 2, SHARDED).countDown(EARLIER);
        FaultyStore store = faultyStore();
        store.network().whenever(Request::isChange, Fault.REJECT);
        assertThatThrownBy(() -> source.admin().copyTo(client(store))).hasMessageContaining("not finished");
        DistributedCountDownLatch latch = client().getCountDownLatch("job");

        assertThatThrownBy(() -> latch.countDown(EARLIER)).isInstanceOf(LatchNotFoundException.class);

        assertThat(source.admin().copyTo(client()).mismatches()).isEmpty();
        assertThat(latch.countDown(EARLIER)).isFalse();
        assertThat(latch.getCount()).isOne();
    }

    @Test
    void countDownAllSpreadsThousandsOfTasksOverEveryShard() {
        List<String> tasks = numbered("part-", 3_000);
        DistributedCountDownLatch latch = client().createCountDownLatch("job", 3_001, SHARDED.withShards(16));

        assertThat(latch.countDownAll(tasks)).containsExactlyElementsOf(tasks);

        assertThat(latch.getCount()).isOne();
        assertThat(storedCells())
                .filteredOn(cell -> cell.key().contains("/latch-shard/"))
                .hasSize(16)
                .allSatisfy(shard -> assertThat(shard.value()).isBetween(120L, 260L));
    }
}
