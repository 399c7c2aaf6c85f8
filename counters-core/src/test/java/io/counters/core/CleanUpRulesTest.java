package io.counters.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.LatchLevel;
import io.counters.LatchOptions;
import io.counters.QuotaOptions;
import io.counters.ShardedCounterOptions;
import io.counters.StoreRejectedException;
import io.counters.core.store.CellAccess;
import io.counters.core.store.CopyTag;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Condition;
import io.counters.spi.Effect;
import io.counters.spi.Mark;
import io.counters.spi.Page;
import io.counters.spi.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What background clean-up takes, and what it leaves. Its first scans come about 13 minutes after a client's start. */
class CleanUpRulesTest extends CleanUpSubject {
    private static final AtomicLongOptions BRIEF_KEYS =
            AtomicLongOptions.defaults().withKeyRetention(Duration.ofMinutes(1));

    private final AtomicLong sequence = new AtomicLong();

    private static LatchOptions lasting(long minutes) {
        return LatchOptions.defaults().withExpireAfterWrite(Duration.ofMinutes(minutes));
    }

    private static LatchOptions spanning(long minutes) {
        return lasting(minutes).withLevel(LatchLevel.XDC).withSites("east", "west");
    }

    private Counters writerAt(String site) {
        return member(builder -> builder.site(site).noCleanUp()).counters();
    }

    private void change(Cell cell, Map<String, String> attributes, Optional<Instant> expiry) {
        change(cell, new Effect(false, 0, attributes, List.of(), expiry));
    }

    private void change(Cell cell, Effect effect) {
        store.apply(
                new Change(
                        cell.key(),
                        cell.epoch(),
                        1,
                        sequence.incrementAndGet(),
                        cell.createdAt(),
                        Condition.NONE,
                        effect,
                        false),
                NO_HURRY);
    }

    @Test
    void onlyWhatExpiredMoreThanHalfAnIntervalAgoGoes() {
        Counters writer = writerAt("east");
        for (long minutes : List.of(7L, 11L)) {
            String name = "after " + minutes;
            writer.atomicLong(name, expiringAfter(minutes)).increment();
            writer.createCountDownLatch(name, 1, lasting(minutes));
            writer.createCountDownLatch("xdc " + name, 1, spanning(minutes));
            writer.atomicLong("keyed", BRIEF_KEYS.withKeyRetention(Duration.ofMinutes(minutes)))
                    .add(1, name);
        }
        Member cleaner = member(builder -> builder.site("east").cleanUpShared());

        minutesPass(15);
        assertThat(names("long")).containsExactly("after 11", "keyed");
        assertThat(names("latch")).containsExactly("after 11");
        assertThat(names("xdc-latch")).containsExactly("xdc after 11");
        assertThat(marks(cells("long").get(1))).hasSize(1);
        assertThat(cleaner.count("removed")).isEqualTo(4);

        minutesPass(10);
        assertThat(names("long")).containsExactly("keyed");
        assertThat(names("latch")).isEmpty();
        assertThat(names("xdc-latch")).isEmpty();
        assertThat(names("xdc-part")).isEmpty();
        assertThat(marks(cells("long").get(0))).isEmpty();
        assertThat(writer.atomicLong("keyed").get()).isEqualTo(2);
        assertThat(cleaner.errors()).isEmpty();
    }

    @Test
    void aLatchThatIsExtendedIntoTheMarginAtTheLastMomentStays() {
        writer().createCountDownLatch("job", 1, lasting(1));
        Cell latch = cells("latch").get(0);
        AtomicBoolean extended = new AtomicBoolean();
        cleanerThrough((method, arguments, request) -> {
            Object answer = request.call();
            if (method.equals("read") && !extended.getAndSet(true)) {
                change(latch, Map.of(), Optional.of(now().minusSeconds(1)));
            }
            return answer;
        });

        minutesPass(15);

        assertThat(extended).isTrue();
        assertThat(names("latch")).containsExactly("job");
    }

    @Test
    void aCounterThatIsCreatedAgainAfterTheListingStays() {
        Cell old = putExpired("n");
        cleanerThrough((method, arguments, request) -> {
            Object answer = request.call();
            if (answer instanceof Page<?> page && page.items().contains(old)) {
                store.remove(old.key(), old.epoch(), NO_HURRY);
                put("long/-/n", Map.of(), Optional.empty());
            }
            return answer;
        });

        minutesPass(30);

        assertThat(cells("long")).singleElement().isNotEqualTo(old);
    }

    @Test
    void anOrphanGoesAMarginAfterItWasFirstSeenUnlessItsHeadArrives() {
        Counters writer = writer();
        writer.shardedCounter("lost").increment();
        writer.shardedCounter("late").increment();
        Cell lost = cells("sharded").get(1);
        store.remove(lost.key(), lost.epoch(), NO_HURRY);
        put("xdc-part/1.finished.default/lost", Map.of(), Optional.empty());
        AtomicBoolean arrived = new AtomicBoolean();
        cleanerThrough(
                (method, arguments, request) -> method.equals("read") && !arrived.get() ? Map.of() : request.call());

        minutesPass(17);
        assertThat(names("shard")).containsExactlyInAnyOrder("late", "lost");
        assertThat(names("xdc-part")).containsExactly("lost");

        arrived.set(true);
        minutesPass(3);
        assertThat(names("shard")).containsExactly("late");
        assertThat(names("xdc-part")).isEmpty();
    }

    @Test
    void anExpiredShardedCounterGoesWithItsShardsAfterTheMargin() {
        Counters writer = writer();
        for (long minutes : List.of(7L, 11L)) {
            ShardedCounterOptions options =
                    ShardedCounterOptions.defaults().withExpireAfterCreate(Duration.ofMinutes(minutes));
            List.of("a", "b", "c")
                    .forEach(key ->
                            writer.shardedCounter("after " + minutes, options).add(1, key));
        }
        cleaner();

        minutesPass(15);
        assertThat(names("sharded")).containsExactly("after 11");
        assertThat(names("shard")).hasSizeGreaterThan(1).containsOnly("after 11");

        minutesPass(10);
        assertThat(names("sharded")).isEmpty();
        assertThat(names("shard")).isEmpty();
    }

    @Test
    void anAbandonedDeletionIsFinished() {
        writer().shardedCounter("views").increment();
        change(cells("sharded").get(0), Map.of("status", "DELETING"), Optional.empty());
        cleaner();

        minutesPass(17);
        assertThat(names("sharded")).containsExactly("views");

        minutesPass(3);
        assertThat(names("sharded")).isEmpty();
        assertThat(names("shard")).isEmpty();
    }

    @Test
    void whatIsBeingCopiedStaysUntilTheCopyIsDone() {
        Counters writer = writerAt("east");
        writer.atomicLong("n", expiringAfter(1).withKeyRetention(Duration.ofMinutes(1)))
                .add(1, "key");
        writer.shardedCounter("views").increment();
        writer.createCountDownLatch("job", 1, lasting(1));
        writer.createCountDownLatch("wide", 2, spanning(1)).countDown("task");
        change(cells("sharded").get(0), Map.of("status", "DELETING"), Optional.empty());
        List<String> kinds = List.of("long", "sharded", "latch", "xdc-latch");
        List<Cell> roots = kinds.stream().map(kind -> cells(kind).get(0)).toList();
        roots.forEach(root -> change(root, Map.of(CopyTag.ATTRIBUTE, CopyTag.STARTED), Optional.empty()));
        Member cleaner = member(builder -> builder.site("east").cleanUpShared());

        minutesPass(60);
        assertThat(cleaner.gauge("last.pass")).isNotNaN();
        assertThat(cleaner.count("removed")).isZero();
        assertThat(writer.admin().sweep()).isZero();
        assertThat(marks(roots.get(0))).hasSize(1);

        roots.forEach(root -> change(root, Map.of(CopyTag.ATTRIBUTE, CopyTag.DONE), Optional.empty()));
        minutesPass(30);
        assertThat(List.of("long", "sharded", "shard", "latch", "xdc-latch", "xdc-part"))
                .flatMap(this::names)
                .isEmpty();
    }

    @Test
    void aSiteCleansOnlyItsOwnLatchesUnlessItWritesTheCounters() {
        for (String site : List.of("east", "west")) {
            Counters writer = writerAt(site);
            writer.atomicLong(site, expiringAfter(1)).increment();
            writer.atomicLong("keys " + site, BRIEF_KEYS).add(1, "key");
            writer.createCountDownLatch(site, 1, lasting(1));
            writer.createCountDownLatch("xdc " + site, 1, spanning(1));
        }
        putExpired("of no site");
        member(builder -> builder.site("east"));

        minutesPass(60);
        assertThat(names("latch")).containsExactly("west");
        assertThat(names("xdc-latch")).containsExactly("xdc west");
        assertThat(names("xdc-part")).isEmpty();
        assertThat(cells("long")).map(cell -> marks(cell).size()).containsExactly(0, 1, 1, 0, 0);

        member(builder -> builder.site("east").cleanUpShared());
        minutesPass(20);
        assertThat(names("long")).containsExactly("keys east", "keys west", "west");
        assertThat(cells("long")).map(cell -> marks(cell).size()).containsExactly(0, 1, 0);
        assertThat(names("latch")).containsExactly("west");
    }

    @Test
    void aDamagedRecordIsNamedCountedAndPassedOver() {
        put("sharded/-/broken", Map.of("status", "?"), Optional.empty());
        put("xdc-latch/-/bent", Map.of("home", "default"), Optional.empty());
        putExpired("old");
        Member cleaner = cleaner();

        minutesPass(15);

        assertThat(cleaner.errors())
                .hasOnlyElementsOfType(StoreRejectedException.class)
                .satisfiesExactly(
                        error -> assertThat(error).hasMessageContainingAll("ns/sharded/-/broken", "damaged"),
                        error -> assertThat(error).hasMessageContainingAll("ns/xdc-latch/-/bent", "damaged"));
        assertThat(cleaner.count("damaged")).isEqualTo(2);
        assertThat(names("sharded")).containsExactly("broken");
        assertThat(names("long")).isEmpty();
        assertThat(cleaner.gauge("last.pass")).isNotNaN();
    }

    @Test
    void aStoreThatRefusesEveryRemovalGivesOneErrorAndIsCleanedLater() {
        Counters writer = writerAt("default");
        for (int i = 0; i < 20; i++) {
            putExpired("n" + i);
            writer.createCountDownLatch("job " + i, 1, spanning(1).withSites("default", "west"));
        }
        AtomicBoolean full = new AtomicBoolean(true);
        Member cleaner = cleanerThrough((method, arguments, request) -> {
            if (method.equals("remove") && full.get()) {
                throw new StoreRejectedException("the store is full");
            }
            return request.call();
        });

        minutesPass(20);
        assertThat(cleaner.errors()).singleElement().asString().contains("the store is full");
        assertThat(cleaner.count("damaged")).isZero();

        full.set(false);
        minutesPass(10);
        assertThat(names("long")).isEmpty();
        assertThat(names("xdc-latch")).isEmpty();
    }

    @Test
    void theSiteThatWritesTheCountersRemovesAnExpiredQuotaThatNamesNoSite() {
        QuotaOptions plan = QuotaOptions.perWindow(1, Duration.ofMinutes(1));
        writer().quota("of no site", plan).tryAcquire(1);
        writerAt("west").quota("west", plan).tryAcquire(1);
        Member cleaner = member(builder -> builder.site("east").cleanUpShared());

        minutesPass(60);

        assertThat(names("quota")).containsExactly("west");
        assertThat(cleaner.count("removed")).isEqualTo(1);
    }

    @Test
    void theSiteThatWritesTheCountersEndsAnExpiredShardedOneThatNamesNoSite() {
        ShardedCounterOptions brief = ShardedCounterOptions.defaults().withExpireAfterCreate(Duration.ofMinutes(1));
        writer().shardedCounter("of no site", brief).increment();
        writerAt("west").shardedCounter("west", brief).increment();
        member(builder -> builder.site("east").cleanUpShared());

        minutesPass(30);

        assertThat(names("sharded")).containsExactly("west");
        assertThat(names("shard")).containsExactly("west");
    }

    @Test
    void theKeysOfOneBusyCounterInMemoryHoldUpNoOtherScan() {
        Cell busy = put("long/-/busy", Map.of(), Optional.empty());
        List<Mark> keys = IntStream.range(0, 30_000)
                .mapToObj(i -> new Mark("key " + i, 1, OptionalLong.empty(), Optional.empty()))
                .toList();
        CellAccess.chunks(keys, Store.MAX_MARKS)
                .forEach(some -> change(busy, new Effect(false, 0, Map.of(), some, Optional.empty())));
        cleaner();
        minutesPass(15);

        putExpired("old");
        minutesPass(15);

        assertThat(names("long")).containsExactly("busy");
    }
}
