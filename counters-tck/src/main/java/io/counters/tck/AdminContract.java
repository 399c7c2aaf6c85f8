package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.AtomicLongOptions;
import io.counters.CounterDescription;
import io.counters.CounterKind;
import io.counters.Counters;
import io.counters.CountersAdmin;
import io.counters.DistributedAtomicLong;
import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.LatchDescription;
import io.counters.LatchLevel;
import io.counters.LatchNotFoundException;
import io.counters.LatchOptions;
import io.counters.Quota;
import io.counters.QuotaOptions;
import io.counters.ShardedCounterOptions;
import io.counters.Stock;
import io.counters.StockOptions;
import io.counters.spi.Cell;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Listing, describing, deleting and sweeping. */
abstract class AdminContract extends Subject {
    AdminContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void aListingHasTheNamesOfOneKindAndPrefixInThisNamespace() {
        Counters client = client();
        Stream.of("a/1", "a/2", "a%", "b")
                .forEach(name -> client.atomicLong(name).start());
        client.shardedCounter("a/sharded", ShardedCounterOptions.defaults().withShards(4))
                .add(1, "key");
        client.idSequence("a/ids", 1).next();
        client.stock("a/seats").start();
        client.quota("a/calls", Operations.PLAN).tryAcquire(1);
        client(faultyStore(), builder -> builder.namespace(namespace + "2"))
                .atomicLong("a/3")
                .start();
        CountersAdmin admin = client().admin();

        assertThat(admin.list(CounterKind.ATOMIC_LONG, "a/")).containsExactlyInAnyOrder("a/1", "a/2");
        assertThat(admin.list(CounterKind.ATOMIC_LONG, "")).containsExactlyInAnyOrder("a/1", "a/2", "a%", "b");
        assertThat(admin.list(CounterKind.SHARDED_COUNTER, "")).containsExactly("a/sharded");
        assertThat(admin.list(CounterKind.ID_SEQUENCE, "a")).containsExactly("a/ids");
        assertThat(admin.list(CounterKind.STOCK, "a")).containsExactly("a/seats");
        assertThat(admin.list(CounterKind.QUOTA, "a")).containsExactly("a/calls");
        assertThat(admin.list(CounterKind.LATCH, "")).isEmpty();
    }

    @Test
    void aListingOfLatchesHasThoseOfThisSiteAndThoseThatSpanSitesButNoExpiredOne() {
        Counters east = clientAt("east");
        Counters west = clientAt("west");
        east.createCountDownLatch("own", 1);
        east.createCountDownLatch("expired", 1, LatchOptions.defaults().withExpireAfterWrite(HOUR));
        west.createCountDownLatch("theirs", 1);
        west.createCountDownLatch(
                        "shared",
                        5,
                        LatchOptions.defaults().withLevel(LatchLevel.XDC).withSites("east", "west"))
                .countDown();
        east.getCountDownLatch("shared").countDown();
        clock.advance(HOUR);

        assertThat(east.admin().list(CounterKind.LATCH, "")).containsExactlyInAnyOrder("own", "shared");
    }

    @Test
    void aDescriptionTellsALatchsWholeState() {
        Instant created = clock.instant();
        DistributedCountUpDownLatch latch = clientAt("east")
                .getOrCreateCountUpDownLatch("job", 5, LatchOptions.defaults().withExpireAfterWrite(HOUR));
        CountersAdmin admin = clientAt("east").admin();
        clock.advance(Duration.ofMinutes(1));
        latch.countDown();
        Instant progressed = clock.instant();
        clock.advance(Duration.ofMinutes(1));

        assertThat(admin.describeLatch("job"))
                .returns("job", LatchDescription::name)
                .returns(LatchLevel.DC, LatchDescription::level)
                .returns(true, LatchDescription::isUpDown)
                .returns(5L, LatchDescription::initialCount)
                .returns(4L, LatchDescription::count)
                .returns(Map.of("east", 4L), LatchDescription::countPerSite)
                .returns(created, LatchDescription::createdAt)
                .returns(progressed, LatchDescription::lastProgressAt)
                .returns(Optional.of(progressed.plus(HOUR)), LatchDescription::expiresAt)
                .returns(Optional.empty(), LatchDescription::abortReason);
        latch.abort("stop");
        assertThat(admin.describeLatch("job").abortReason()).contains("stop");
        assertThatThrownBy(() -> admin.describeLatch("absent")).isInstanceOf(LatchNotFoundException.class);
    }

    @Test
    void deletingWhatIsAbsentOrOfAnotherKindDoesNothing() {
        Counters client = client();
        client.atomicLong("n").add(5);
        CountersAdmin admin = client.admin();

        admin.deleteAtomicLong("absent");
        admin.deleteIdSequence("n");
        admin.deleteLatch("n");
        admin.deleteStock("n");
        admin.deleteQuota("n");
        resultOf(admin.deleteShardedCounter("n"));

        assertThat(storedCells()).map(Cell::value).containsExactly(5L);
    }

    @Test
    void aDeletionThatIsRetriedOrArrivesLateSparesTheCountersSuccessor() {
        FaultyStore store = faultyStore();
        DistributedAtomicLong counter = client().atomicLong("n");
        counter.add(5);
        HeldWrite late = store.network().hold(Request::isRemove);
        store.network().loseReplyAfter(Request::isRemove, () -> counter.add(7));

        client(store).admin().deleteAtomicLong("n");
        late.deliver();

        assertThat(counter.get()).isEqualTo(7);
    }

    @Test
    void aSweepRemovesWhatHasExpiredInItsNamespaceAndNothingElse() {
        Counters client = client();
        AtomicLongOptions expiring = AtomicLongOptions.defaults().withExpireAfterCreate(HOUR);
        client.atomicLong("kept", AtomicLongOptions.defaults().withKeyRetention(HOUR))
                .add(1, "expired key");
        client.atomicLong("kept").add(1, "live key");
        client.shardedCounter("kept").add(3);
        client.createCountDownLatch("kept", 2).countDown("task");
        List<Cell> kept = storedCells();
        client.atomicLong("expired", expiring).add(1, "key");
        client.createCountDownLatch("expired", 2, LatchOptions.defaults().withExpireAfterWrite(HOUR))
                .countDown("task");
        client(faultyStore(), builder -> builder.namespace(namespace + "2"))
                .atomicLong("expired", expiring)
                .start();
        clock.advance(HOUR);

        assertThat(client().admin().sweep()).isGreaterThanOrEqualTo(3);

        assertThat(storedCells()).containsExactlyInAnyOrderElementsOf(kept);
        assertThat(new PatientStore(stores.get(0)).cells(namespace + "2/")).hasSize(1);
        assertThat(client.atomicLong("kept").add(1, "live key")).isEqualTo(2);
        assertThat(client.getCountDownLatch("kept").isFinished("task")).isTrue();
        assertThat(client.admin().sweep()).isZero();
    }

    @Test
    void aSweepRemovesAShardThatALateRequestCreatedAfterItsCounterWasDeleted() {
        client().shardedCounter("n").resize(2);
        FaultyStore store = faultyStore();
        HeldWrite late = store.network().hold(Request::isCreate);
        Counters client = client(store);
        client.shardedCounter("n").increment();
        resultOf(client.admin().deleteShardedCounter("n"));
        late.deliver();
        assertThat(storedCells()).hasSize(1);
        assertThat(client.shardedCounter("n").sum()).isZero();
        clock.advance(HOUR);

        assertThat(client.admin().sweep()).isPositive();

        assertThat(storedCells()).isEmpty();
    }

    @Test
    void sweepingUnderLoadLosesNothing() {
        Counters client = client();
        client.shardedCounter("n").resize(16);
        AtomicInteger keys = new AtomicInteger();
        Runnable keyedAdd = () -> client.shardedCounter("n").add(1, "key" + keys.incrementAndGet());

        try (Load load = new Load(this, List.of(keyedAdd, keyedAdd))) {
            for (int i = 0; i < 3; i++) {
                assertThat(client().admin().sweep()).isZero();
                load.awaitMore(4);
            }
            assertThat(load.stop()).isEqualTo(client.shardedCounter("n").sum());
        }
    }

    @Test
    void everyKindIsDescribedAndDescribingCreatesNothing() {
        Counters client = client();
        assertThat(Stream.of(CounterKind.values()).flatMap(kind -> client.admin().describe(kind, "n").stream()))
                .isEmpty();
        assertThat(storedCells()).isEmpty();
        Instant created = clock.instant();
        DistributedAtomicLong atomic = client.atomicLong(
                        "n", AtomicLongOptions.defaults().withExpireAfterCreate(HOUR))
                .start();
        client.shardedCounter("n").add(2);
        client.idSequence("n", 1).next();
        DistributedCountDownLatch latch = client.createCountDownLatch("n", 6);
        Stock stock =
                client.stock("n", StockOptions.defaults().withInitialAmount(7)).start();
        // A bucket, since a window could end within the second below.
        Quota quota = client.quota("n", QuotaOptions.tokenBucket(10, HOUR));
        quota.tryAcquire(2);
        clock.advance(Duration.ofSeconds(1));

        atomic.add(5);
        client.shardedCounter("n").add(3);
        client.idSequence("n", 4).next();
        latch.countDown();
        stock.hold("id", 2, HOUR);
        quota.tryAcquire(3);

        for (CounterKind kind : CounterKind.values()) {
            CounterDescription found = client.admin().describe(kind, "n").orElseThrow();
            assertThat(List.of(found.value(), found.createdAt(), found.updatedAt()))
                    .as(kind.name())
                    .isEqualTo(List.of(5L, created, clock.instant()));
            switch (kind) {
                case ATOMIC_LONG -> assertThat(found.expiresAt()).contains(created.plus(HOUR));
                case QUOTA -> assertThat(found.expiresAt().orElseThrow()).isAfter(created.plus(HOUR));
                default -> assertThat(found.expiresAt()).as(kind.name()).isEmpty();
            }
        }
    }

    @Test
    void aSweepTakesOnlyWhatItsOwnSiteWroteLast() {
        AtomicLongOptions hourly = AtomicLongOptions.defaults().withExpireAfterCreate(HOUR);
        client().atomicLong("adopted", hourly).increment();
        clientAt("west").atomicLong("west", hourly).start();
        Counters east = clientAt("east");
        east.atomicLong("adopted").increment();
        client().atomicLong("adopted").increment();
        clock.advance(HOUR);

        assertThat(client().admin().sweep()).isZero();
        assertThat(east.admin().sweep()).isEqualTo(1);

        assertThat(east.atomicLong("west").get()).isZero();
        assertThat(storedCells()).extracting(Cell::key).containsExactly(namespace + "/long/-/west");
        assertThat(east.atomicLong("west").increment()).isEqualTo(1);
    }
}
