package io.counters.tck;

import static io.counters.CopyMismatch.Reason.DAMAGED;
import static io.counters.CopyMismatch.Reason.DIFFERS;
import static io.counters.CopyMismatch.Reason.NOT_REPLACED;
import static io.counters.CopyMismatch.Reason.ONLY_IN_SOURCE;
import static io.counters.CopyMismatch.Reason.ONLY_IN_TARGET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.counters.AtomicLongOptions;
import io.counters.CopyMismatch;
import io.counters.CopyOptions;
import io.counters.CopyReport;
import io.counters.CounterKind;
import io.counters.CounterStatus;
import io.counters.Counters;
import io.counters.CountersAdmin;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchLevel;
import io.counters.LatchOptions;
import io.counters.ShardedCounterOptions;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Cell;
import io.counters.spi.NewCell;
import io.counters.spi.Store;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;

/** What a copy does and reports when the two sides are not as they should be. */
class CopyTest extends OnMemory {
    private static final CopyOptions REPLACE = CopyOptions.defaults().withReplace(true);

    private final FaultyStore sourceStore = faultyStore();
    private final FaultyStore targetStore = FaultyStore.inMemory();
    private final Counters source = client(sourceStore);
    private final Counters target = client(targetStore);

    private CopyReport copy() {
        return source.admin().copyTo(target);
    }

    private static List<Tuple> found(CopyReport report) {
        return report.mismatches().stream()
                .map(mismatch -> tuple(mismatch.name(), mismatch.reason()))
                .toList();
    }

    private void setInHead(String name, String attribute, String text) {
        PatientStore store = new PatientStore(stores.get(0));
        Cell head = store.find(namespace + "/sharded/-/" + name).orElseThrow();
        store.apply(new Writer(clock).setAttributes(head, Map.of(), Map.of(attribute, text)));
    }

    /** Returns the source's store, with a say in what each method returns. */
    private Store sourceAnswering(BiFunction<String, Object, Object> answer) {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(),
                new Class<?>[] {Store.class},
                (proxy, method, arguments) -> answer.apply(method.getName(), method.invoke(stores.get(0), arguments)));
    }

    @Test
    void aSecondRunWritesNothingAndSoDoesACopyBack() {
        new SampleData(clientAt("east"), clientAt("west")).write(clock);
        copy();
        List<Cell> before = storedCells();

        for (CopyReport report :
                List.of(source.admin().copyTo(target, REPLACE), target.admin().copyTo(source, REPLACE))) {
            assertThat(report.copied()).isZero();
            assertThat(report.mismatches()).isEmpty();
        }
        assertThat(storedCells()).isEqualTo(before);
    }

    @Test
    void aWriterLeftRunningOnTheSourceShows() {
        source.atomicLong("added").add(1);
        source.atomicLong("keyed").add(1);
        source.atomicLong("deleted").add(1);
        source.atomicLong("quiet").add(1);
        source.shardedCounter("sharded").add(1);
        source.idSequence("ids", 1).next();
        source.createCountDownLatch("job", 2);

        CopyReport report = source.admin().copyTo(target, CopyOptions.defaults().withProgress(count -> {
            source.atomicLong("added").add(1);
            source.atomicLong("keyed").add(0, "no change of value");
            source.admin().deleteAtomicLong("deleted");
            source.atomicLong("new").add(1);
            source.shardedCounter("sharded").add(1);
            source.idSequence("ids", 1).next();
            source.getCountDownLatch("job").countDown();
        }));

        assertThat(found(report))
                .containsExactlyInAnyOrder(
                        tuple("added", DIFFERS),
                        tuple("keyed", DIFFERS),
                        tuple("deleted", ONLY_IN_TARGET),
                        tuple("new", ONLY_IN_SOURCE),
                        tuple("sharded", DIFFERS),
                        tuple("ids", DIFFERS),
                        tuple("job", DIFFERS));
        assertThat(report.mismatches())
                .extracting(CopyMismatch::detail)
                .contains(
                        "the value is 2 in the source and 1 in the target",
                        "the value is 1 in the source and 2 in the target (site \"default\")");
        assertThat(found(source.admin().copyTo(target, REPLACE))).containsExactly(tuple("deleted", ONLY_IN_TARGET));
    }

    @Test
    void aWriterLeftRunningOnTheTargetShows() {
        source.atomicLong("keyed").add(1);
        source.idSequence("ids", 1).next();

        CopyReport report = source.admin().copyTo(target, CopyOptions.defaults().withProgress(count -> {
            target.atomicLong("keyed").add(0, "no change of value");
            target.idSequence("ids", 1).next();
        }));

        assertThat(found(report)).containsExactlyInAnyOrder(tuple("keyed", DIFFERS), tuple("ids", DIFFERS));
    }

    @Test
    void anInterruptedCopyThatWasWrittenSinceIsNotOverwritten() {
        source.atomicLong("n").add(1, "key");
        targetStore.network().once(Request::isChange, Fault.REJECT);
        assertThatThrownBy(this::copy).isInstanceOf(StoreRejectedException.class);
        assertThat(found(target.admin().copyTo(client(FaultyStore.inMemory())))).containsExactly(tuple("n", DAMAGED));
        target.atomicLong("n").add(5);

        assertThat(found(copy())).containsExactly(tuple("n", NOT_REPLACED));
        assertThat(target.atomicLong("n").get()).isEqualTo(6);
    }

    @Test
    void whatAnInterruptedCopyBeganAndHasExpiredSinceGoesWhenItIsRunAgain() {
        source.atomicLong("n", AtomicLongOptions.defaults().withExpireAfterCreate(HOUR))
                .add(1, "key");
        source.shardedCounter("s", ShardedCounterOptions.defaults().withExpireAfterCreate(HOUR))
                .add(1, "key");
        targetStore.network().whenever(Request::isChange, Fault.REJECT);
        assertThatThrownBy(this::copy).isInstanceOf(StoreRejectedException.class);
        targetStore.heal();
        assertThat(new PatientStore(targetStore).cells("")).hasSize(3);
        clock.advance(HOUR);

        assertThat(copy().mismatches()).isEmpty();

        assertThat(new PatientStore(targetStore).cells("")).isEmpty();
    }

    @Test
    void anInterruptedReplacementLeavesNoShardForAClientToAddTo() {
        source.shardedCounter("s").add(1);
        target.shardedCounter("s").add(50);
        targetStore
                .network()
                .once(request -> request.isRemove() && request.key().contains("/shard/"), Fault.REJECT);
        assertThatThrownBy(() -> source.admin().copyTo(target, REPLACE)).isInstanceOf(StoreRejectedException.class);
        assertThat(source.admin().copyTo(target, REPLACE).mismatches()).isEmpty();

        target.shardedCounter("s").add(1);

        assertThat(target.shardedCounter("s").sum()).isEqualTo(2);
    }

    /** The memory store drops expired keys once a cell has over a thousand. */
    @Test
    void aCounterThatAFastClockOnceWroteKeepsItsKeys() {
        SettableClock fast = SettableClock.startingAt(clock.instant().plus(Duration.ofDays(365)));
        client(sourceStore, builder -> builder.clock(fast)).atomicLong("n").add(1);
        resultsOf(numbered("key", 1_100).stream()
                .map(key -> source.atomicLong("n").addAsync(1, key))
                .toList());

        assertThat(copy().mismatches()).isEmpty();

        target.atomicLong("n").add(1, "key0");
        assertThat(target.atomicLong("n").get()).isEqualTo(1_101);
    }

    @Test
    void aSequenceIsRaisedAndNeverLowered() {
        source.admin().advanceIdSequence("behind", 100);
        source.admin().advanceIdSequence("ahead", 100);
        target.idSequence("behind", 10).next();
        target.admin().advanceIdSequence("ahead", 500);

        assertThat(source.admin().copyTo(target, REPLACE).mismatches()).isEmpty();

        assertThat(target.idSequence("behind", 10).next()).isEqualTo(100);
        assertThat(target.idSequence("ahead", 10).next()).isEqualTo(500);
    }

    @Test
    void aPrefixLimitsWhatIsCopiedAndCompared() {
        source.atomicLong("a/1").add(1);
        source.shardedCounter("a/2").add(2);
        source.createCountDownLatch("a/3", 3);
        source.atomicLong("b").add(1);
        target.atomicLong("c").add(1);

        CopyReport report = source.admin().copyTo(target, CopyOptions.defaults().withPrefix("a/"));

        assertThat(report.copied()).isEqualTo(3);
        assertThat(report.mismatches()).isEmpty();
        assertThat(target.admin().list(CounterKind.ATOMIC_LONG, "")).containsExactlyInAnyOrder("a/1", "c");
        assertThat(target.shardedCounter("a/2").sum()).isEqualTo(2);
    }

    @Test
    void aResetOrDeletionThatIsUnderWayArrivesFinished() {
        source.shardedCounter("reset").add(5, "key");
        source.shardedCounter("deleted").add(5);
        setInHead("reset", "status", "RESETTING");
        setInHead("deleted", "status", "DELETING");
        List<Cell> before = storedCells();

        assertThat(copy().mismatches()).isEmpty();

        assertThat(storedCells()).isEqualTo(before);
        source.admin().sweep();
        assertThat(copy().mismatches()).isEmpty();
        assertThat(target.admin().list(CounterKind.SHARDED_COUNTER, "")).containsExactly("reset");
        assertThat(target.shardedCounter("reset").status()).isEqualTo(CounterStatus.AVAILABLE);
        assertThat(target.shardedCounter("reset").add(5, "key")).isTrue();
        assertThat(target.shardedCounter("reset").sum()).isEqualTo(5);
    }

    @Test
    void whatExpiresAndIsSweptDuringACopyIsNoMismatch() {
        source.atomicLong("brief", AtomicLongOptions.defaults().withExpireAfterCreate(HOUR))
                .add(1);
        source.atomicLong("keyed", AtomicLongOptions.defaults().withKeyRetention(HOUR))
                .add(1, "key");

        CopyReport report = source.admin().copyTo(target, CopyOptions.defaults().withProgress(count -> {
            clock.advance(HOUR);
            assertThat(source.admin().sweep()).isEqualTo(2);
        }));

        assertThat(report.mismatches()).isEmpty();
        assertThat(target.values(List.of("brief", "keyed"))).isEqualTo(Map.of("keyed", 1L));
    }

    @Test
    void theCopiesExpireWhenTheirOriginalsDo() {
        SampleData original = new SampleData(clientAt("east"), clientAt("west"));
        original.write(clock);
        copy();
        SampleData copy = new SampleData(
                client(targetStore, builder -> builder.site("east")),
                client(targetStore, builder -> builder.site("west")));

        clock.advance(HOUR.multipliedBy(5).minusMillis(1));
        assertThat(copy.descriptions()).containsKeys("east SHARDED_COUNTER views", "east LATCH spanning");
        clock.advance(Duration.ofMillis(1));

        assertThat(copy.descriptions())
                .doesNotContainKeys("east SHARDED_COUNTER views", "east LATCH spanning", "east LATCH job")
                .isEqualTo(original.descriptions());
    }

    /** Leaves the XDC latch in the target with its head alone, by whose age it has expired. */
    private void interruptACopyOfTheSample() {
        new SampleData(clientAt("east"), clientAt("west")).write(clock);
        targetStore
                .network()
                .whenever(request -> request.isCreate() && request.key().contains("/xdc-part/"), Fault.REJECT);
        assertThatThrownBy(this::copy).isInstanceOf(StoreRejectedException.class);
        targetStore.heal();
    }

    @Test
    void cleanUpGoesOnAtBothSidesAndItsLeaseIsNotCopied() {
        interruptACopyOfTheSample();
        List<Cell> begun = new PatientStore(targetStore).cells(namespace + "/");
        AtomicInteger scans = new AtomicInteger();
        targetStore.network().observe(request -> scans.addAndGet(request.key().endsWith("/xdc-latch/") ? 1 : 0));
        Duration interval = Duration.ofMillis(100);
        client(
                targetStore,
                builder -> builder.site("east").cleanUpEvery(interval).cleanUpShared());
        client(
                sourceStore,
                builder -> builder.site("west").cleanUpEvery(interval).cleanUpShared());
        eventually(() -> assertThat(scans).hasValueGreaterThan(1));
        eventually(() -> assertThat(storedCells()).anyMatch(cell -> cell.key().endsWith("/clean-up/-/west")));
        assertThat(new PatientStore(targetStore).cells(namespace + "/")).containsAll(begun);

        assertThat(copy().mismatches()).isEmpty();

        assertThat(new PatientStore(targetStore).cells(namespace + "/clean-up/"))
                .map(Cell::key)
                .containsExactly(namespace + "/clean-up/-/east");
        new SampleData(
                        client(targetStore, builder -> builder.site("east")),
                        client(targetStore, builder -> builder.site("west")))
                .assertAnswersAsWritten();
    }

    @Test
    void aSourceThatIsAnInterruptedCopySaysSoEvenOfALatchThatLooksExpired() {
        interruptACopyOfTheSample();

        assertThat(found(target.admin().copyTo(source, REPLACE)))
                .filteredOn(mismatch -> mismatch.toList().contains("spanning"))
                .containsExactly(tuple("spanning", DAMAGED));
        new SampleData(clientAt("east"), clientAt("west")).assertAnswersAsWritten();
    }

    @Test
    void lookingAtAnInterruptedCopyDoesNotExpireTheLatchesWhoseCountsAreStillToCome() {
        LatchOptions expiring = LatchOptions.defaults().withExpireAfterWrite(HOUR);
        Counters east = clientAt("east");
        List<DistributedCountDownLatch> latches = List.of(
                east.createCountDownLatch("sharded", 2, expiring.withShards(2)),
                east.createCountDownLatch(
                        "spanning", 2, expiring.withLevel(LatchLevel.XDC).withSites("east")));
        clock.advance(HOUR.minusMillis(1));
        latches.forEach(latch -> latch.countDown("task"));
        clock.advance(HOUR.minusMillis(1));
        targetStore.network().whenever(request -> request.key().matches(".*/(latch-shard|xdc-part)/.*"), Fault.REJECT);
        assertThatThrownBy(this::copy).hasMessageContaining("not finished");
        targetStore.heal();
        List<Cell> heads = new PatientStore(targetStore).cells("");
        CountersAdmin admin =
                client(targetStore, builder -> builder.site("east")).admin();

        assertThat(admin.list(CounterKind.LATCH, "")).isEmpty();
        for (String name : List.of("sharded", "spanning")) {
            assertThatThrownBy(() -> admin.describeLatch(name)).hasMessageContaining("finish the copy");
        }

        assertThat(new PatientStore(targetStore).cells("")).hasSize(2).isEqualTo(heads);
        assertThat(copy().mismatches()).isEmpty();
        assertThat(admin.list(CounterKind.LATCH, "")).containsExactlyInAnyOrder("sharded", "spanning");
    }

    @Test
    void anExpiredCounterOfTheTargetIsNotInTheWay() {
        target.atomicLong("n", AtomicLongOptions.defaults().withExpireAfterCreate(HOUR))
                .add(9);
        clock.advance(HOUR);
        source.atomicLong("n").add(1);

        assertThat(copy().mismatches()).isEmpty();
        assertThat(target.atomicLong("n").get()).isEqualTo(1);
    }

    @Test
    void damageIsNamedAndReplacesNothingAndTheRestIsCopied() {
        source.shardedCounter("head").add(1);
        setInHead("head", "opened", "many");
        target.shardedCounter("head").add(7);
        source.atomicLong("marks").add(1, "key");
        target.atomicLong("marks").add(7);
        sourceStore.network().whenever(request -> request.key().endsWith("/marks"), Fault.REJECT);
        source.atomicLong("in the target").add(1);
        targetStore.network().whenever(request -> request.key().endsWith("/in the target"), Fault.REJECT);
        String future = namespace + "/later-kind/-/n";
        new PatientStore(stores.get(0)).create(new NewCell(future, 1, Map.of(), clock.instant(), Optional.empty()));
        source.atomicLong("sound").add(1);

        CopyReport report = source.admin().copyTo(target, REPLACE);

        assertThat(found(report))
                .containsExactlyInAnyOrder(
                        tuple("head", DAMAGED),
                        tuple("marks", DAMAGED),
                        tuple("in the target", DAMAGED),
                        tuple(future, DAMAGED));
        assertThat(target.values(List.of("marks", "sound"))).isEqualTo(Map.of("marks", 7L, "sound", 1L));
        assertThat(target.shardedCounter("head").sum()).isEqualTo(7);
    }

    @Test
    void theSameStoreUnderAnotherAddressIsRefusedBeforeAnyWrite() {
        source.atomicLong("n").add(1);
        List<Cell> before = storedCells();
        Counters alias = client(sourceAnswering((method, answer) -> method.equals("location") ? "elsewhere" : answer));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> source.admin().copyTo(alias, REPLACE))
                .withMessageContaining("another address");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> source.admin().copyTo(source.withTimeout(HOUR)))
                .withMessageContaining("onto itself");
        assertThat(storedCells()).isEqualTo(before);
    }

    @Test
    void aTargetThatIsDownOrTurnsTheClientAwayFailsTheCopyEvenOfNothing() {
        targetStore.always(Fault.REJECT);
        assertThatThrownBy(this::copy)
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContaining(targetStore.location());

        targetStore.heal();
        targetStore.always(Fault.OUTAGE);
        assertThatThrownBy(() -> source.admin().copyTo(target.withTimeout(BRIEF.dividedBy(4))))
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContainingAll(targetStore.location(), "run it again")
                .hasMessageNotContaining("Nothing changed");
    }

    @Test
    void manyCountersTakeFewRequestsAndAReportIsBounded() {
        resultsOf(numbered("n", 1_200).stream()
                .map(name -> source.atomicLong(name).addAsync(1))
                .toList());
        List<String> requests = new CopyOnWriteArrayList<>();
        Counters counted = client(sourceAnswering((method, answer) -> {
            requests.add(method);
            return answer;
        }));
        List<Long> progress = new ArrayList<>();

        counted.admin().copyTo(target, CopyOptions.defaults().withProgress(progress::add));

        assertThat(progress).containsExactly(1_000L, 1_200L);
        assertThat(requests).doesNotContain("marks", "snapshot");
        assertThat(requests).filteredOn(method -> !method.equals("batchSize")).hasSizeLessThan(60);
        CopyReport report = client(FaultyStore.inMemory()).admin().copyTo(target);
        assertThat(report.mismatchCount()).isEqualTo(1_200);
        assertThat(report.mismatches()).hasSize(1_000);
    }

    @Test
    void aNamespaceWithNothingLiveIsNotListed() {
        source.atomicLong("n", AtomicLongOptions.defaults().withExpireAfterCreate(HOUR))
                .add(1);
        new PatientStore(stores.get(0))
                .create(new NewCell("idle/clean-up/-/default", 0, Map.of(), clock.instant(), Optional.empty()));
        assertThat(source.admin().namespaces()).containsExactly(namespace);

        clock.advance(HOUR);

        assertThat(source.admin().namespaces()).isEmpty();
    }
}
