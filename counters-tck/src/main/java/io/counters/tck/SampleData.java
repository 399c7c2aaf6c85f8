package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.AtomicLongOptions;
import io.counters.CounterDescription;
import io.counters.CounterKind;
import io.counters.CounterNotWritableException;
import io.counters.CounterStatus;
import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.HoldState;
import io.counters.LatchAbortedException;
import io.counters.LatchLevel;
import io.counters.LatchOptions;
import io.counters.QuotaOptions;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.Stock;
import io.counters.StockOptions;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A namespace with something of every primitive, as clients at the sites east and west write it and ask it. */
record SampleData(Counters east, Counters west) {
    static final int COUNTERS = 13;

    private static final Duration LIFETIME = Duration.ofHours(5);
    private static final String AWKWARD = "a/b #%\u00e9\n";
    private static final ShardedCounterOptions TWO_SHARDS =
            ShardedCounterOptions.defaults().withShards(2).withMaxShards(2);
    private static final QuotaOptions MONTHLY = QuotaOptions.perCalendar(5, ChronoUnit.MONTHS, ZoneOffset.UTC);
    private static final QuotaOptions SLOW_BUCKET = QuotaOptions.tokenBucket(5, Duration.ofDays(100));

    /** Takes six hours by the clock, so that the XDC and sharded latches live only by their last counts. */
    void write(SettableClock clock) {
        east.atomicLong("expired", AtomicLongOptions.defaults().withExpireAfterCreate(LIFETIME))
                .add(1);
        east.atomicLong("orders", AtomicLongOptions.defaults().withKeyRetention(LIFETIME))
                .add(10, "forgotten");
        east.idSequence("ids", 10).next();
        LatchOptions expiring = LatchOptions.defaults().withExpireAfterWrite(LIFETIME);
        east.getOrCreateCountUpDownLatch(
                        "spanning", 0, expiring.withLevel(LatchLevel.XDC).withSites("east", "west"))
                .countUpAll(List.of("a", "b", "c"));
        east.createCountDownLatch("sharded", 3, expiring.withShards(2)).countDown("a");
        clock.advance(Duration.ofHours(3));
        west.getCountUpDownLatch("spanning").countDown("a");
        east.getCountDownLatch("sharded").fail("b", AWKWARD);
        east.createCountDownLatch("job", 3, expiring);
        clock.advance(Duration.ofHours(3));

        east.atomicLong("orders").add(5, "first");
        east.atomicLong("orders").add(-20, AWKWARD);
        east.atomicLong("orders").set(Long.MIN_VALUE);
        west.atomicLong(AWKWARD, AtomicLongOptions.defaults().withExpireAfterCreate(LIFETIME))
                .add(7);
        east.idSequence("ids", 10).next();
        east.admin().advanceIdSequence("ids", 101);
        ShardedCounter views = east.shardedCounter("views", TWO_SHARDS.withExpireAfterCreate(LIFETIME));
        views.add(3, "first");
        views.add(4);
        east.shardedCounter("closed", TWO_SHARDS).add(9);
        east.admin().setReadOnly("closed", true);
        east.getCountDownLatch("job").countDown("a");
        west.createCountDownLatch("job", 8);
        west.createCountDownLatch("failed", 1).abort("no disk");
        west.getCountUpDownLatch("spanning").countDown("b");

        Stock seats = east.stock("seats", StockOptions.defaults().withInitialAmount(10));
        seats.hold("sold", 1, LIFETIME);
        seats.confirm("sold");
        seats.hold(AWKWARD, 2, LIFETIME);
        seats.release("early");
        east.quota("plan", MONTHLY).tryAcquire(3, "first");
        east.quota("rate", SLOW_BUCKET).tryAcquire(4);
    }

    /** Returns each counter's value and times. */
    Map<String, List<Object>> descriptions() {
        Map<String, List<Object>> all = new TreeMap<>();
        Map.of("east", east, "west", west).forEach((site, client) -> {
            for (CounterKind kind : CounterKind.values()) {
                client.admin().list(kind, "").forEach(name -> {
                    Optional<CounterDescription> found = client.admin().describe(kind, name);
                    found.ifPresent(it -> all.put(
                            site + " " + kind + " " + name,
                            List.of(it.value(), it.createdAt(), it.updatedAt(), it.expiresAt())));
                });
            }
        });
        return all;
    }

    /** Repeats the keys and tasks, and then counts on. */
    void assertAnswersAsWritten() {
        assertThat(east.atomicLong("orders").add(5, "first")).isEqualTo(15);
        assertThat(east.atomicLong("orders").add(-20, AWKWARD)).isEqualTo(-5);
        assertThat(east.atomicLong("orders").add(10, "forgotten")).isEqualTo(Long.MIN_VALUE + 10);
        assertThat(east.values(List.of(AWKWARD, "expired"))).isEqualTo(Map.of(AWKWARD, 7L));
        assertThat(east.idSequence("ids", 10).next()).isEqualTo(101);

        ShardedCounter views = east.shardedCounter("views");
        assertThat(views.add(3, "first")).isFalse();
        assertThat(views.add(1, "second")).isTrue();
        assertThat(views.sum()).isEqualTo(8);
        ShardedCounter closed = east.shardedCounter("closed");
        assertThat(closed.status()).isEqualTo(CounterStatus.READ_ONLY);
        assertThatThrownBy(closed::increment).isInstanceOf(CounterNotWritableException.class);
        east.admin().setReadOnly("closed", false);
        closed.increment();
        assertThat(closed.sum()).isEqualTo(10);

        assertThat(east.getCountDownLatch("job").countDown("a")).isFalse();
        assertThat(east.getCountDownLatch("job").getCount()).isEqualTo(2);
        assertThat(west.getCountDownLatch("job").getCount()).isEqualTo(8);
        assertThatThrownBy(() -> west.getCountDownLatch("failed").await(Subject.PATIENCE))
                .isInstanceOf(LatchAbortedException.class)
                .hasMessageContaining("no disk");
        DistributedCountDownLatch sharded = east.getCountDownLatch("sharded");
        assertThat(sharded.countDownAll(List.of("a", "b", "d"))).containsExactly("d");
        LatchCalls.assertSplit(sharded, 0, 2, 1);
        assertThat(sharded.failedTasks()).containsExactly("b");
        assertThat(sharded.progress().lastFailure().orElseThrow().reason()).isEqualTo(AWKWARD);
        DistributedCountUpDownLatch spanning = east.getCountUpDownLatch("spanning");
        assertThat(spanning.countDown("a")).isFalse();
        assertThat(spanning.pendingTasks()).containsExactly("c");
        spanning.countDown("c");
        assertThat(west.getCountUpDownLatch("spanning").getCount()).isZero();

        Stock seats = east.stock("seats");
        assertThat(seats.release("sold").state()).isEqualTo(HoldState.CONFIRMED);
        assertThat(seats.hold("early", 4, LIFETIME).state()).isEqualTo(HoldState.RELEASED);
        assertThat(seats.release(AWKWARD).amount()).isEqualTo(2);
        assertThat(seats.level().available()).isEqualTo(9);
        assertThat(east.quota("plan", MONTHLY).tryAcquire(3, "first").remaining())
                .isEqualTo(2);
        assertThat(east.quota("rate", SLOW_BUCKET).remaining()).isOne();
    }
}
