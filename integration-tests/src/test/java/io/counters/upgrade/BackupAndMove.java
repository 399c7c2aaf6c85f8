package io.counters.upgrade;

import static io.counters.CounterKind.SHARDED_COUNTER;
import static io.counters.upgrade.Fleet.NO_SITE;
import static io.counters.upgrade.Request.ADD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.counters.AtomicLongOptions;
import io.counters.CopyMismatch;
import io.counters.CopyOptions;
import io.counters.CopyReport;
import io.counters.Counters;
import io.counters.ShardedCounterOptions;
import io.counters.core.store.CopyTag;
import io.counters.servers.EtcdCluster;
import io.counters.servers.SharedServer;
import io.counters.tck.SettableClock;
import io.counters.upgrade.SampleData.Expiring;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Data of both versions leaves this store through a backup for another store, and comes from there to this one. The
 * system property {@code upgrade.from} names the folder of the release's jars.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class BackupAndMove {
    private static final Expiring DAILY_VIEWS = new Expiring(SHARDED_COUNTER, "daily-views", NO_SITE);

    @AutoClose
    private final SharedServer<EtcdCluster> etcd = SharedServer.of(EtcdCluster::start);

    @TempDir
    private Path files;

    private Fleet fleet;

    /** Starts the store's server unless it runs, or aborts the test. */
    abstract String uri();

    /** Where it has none, today's process does the release's part on this store, and only there. */
    boolean releaseHasBackend() {
        return true;
    }

    /** Returns a store of another kind. Of the servers, etcd starts the soonest. */
    String otherUri() {
        return releaseHasBackend() ? etcd.get().uri() : newFile();
    }

    final String newFile() {
        return "sqlite:" + files.resolve(UUID.randomUUID() + ".db");
    }

    @BeforeEach
    final void startFleet() throws IOException {
        String jars = System.getProperty("upgrade.from");
        assumeTrue(jars != null, "it needs the release's jars, so bin/upgrade runs it");
        if (fleet == null) {
            fleet = Fleet.start(Path.of(jars), getClass().getSimpleName(), uri());
        }
    }

    final Fleet fleet() {
        return fleet;
    }

    private Fleet fleetIn(Place place) {
        return releaseHasBackend() || !place.uri().equals(uri())
                ? fleet.in(place)
                : new Fleet(fleet.today(), fleet.today(), place);
    }

    @AfterAll
    final void stopFleet() {
        if (fleet != null) {
            fleet.close();
        }
    }

    @Test
    void everyPrimitiveGoesToABackupAndOnToAnotherStore() {
        var source = new Place(uri(), "leaving");
        var backup = new Place(newFile(), "leaving");
        var target = new Place(otherUri(), "leaving");
        SampleData data = write(source);

        CopyReport backedUp = copy(source, backup, CopyOptions.defaults());
        CopyReport restored = copy(backup, target, CopyOptions.defaults());

        assertThat(backedUp.mismatches()).isEmpty();
        assertThat(restored.mismatches()).isEmpty();
        assertThat(restored.copied()).isPositive().isEqualTo(backedUp.copied());
        assertMoved(data, source, target);
    }

    @Test
    void aRestoreFromAnotherStoreThatIsKilledHalfWayIsFinishedByRunningItAgain() throws IOException {
        var source = new Place(otherUri(), "arriving");
        var backup = new Place(newFile(), "arriving");
        var target = new Place(uri(), "arriving");
        SampleData data = write(source);
        assertThat(copy(source, backup, CopyOptions.defaults()).mismatches()).isEmpty();

        StallingCopy.runAndKill(backup, target, files);

        try (var inBackup = new StoredRecords(backup);
                var inTarget = new StoredRecords(target)) {
            assertThat(inTarget.cells()).anyMatch(CopyTag::isBeingCopied);
            assertThat(inTarget.marks())
                    .isNotEmpty()
                    .hasSizeLessThan(inBackup.marks().size());

            assertThat(copy(backup, target, CopyOptions.defaults()).mismatches())
                    .isEmpty();

            assertThat(inTarget.cells()).noneMatch(CopyTag::isBeingCopied);
            assertThat(inTarget.marks()).hasSameSizeAs(inBackup.marks());
        }
        assertMoved(data, source, target);
    }

    @Test
    void aWriterLeftRunningShowsInTheReport() {
        var source = new Place(uri(), "in-use");
        var backup = new Place(newFile(), "in-use");
        Client writer = fleetIn(source).releaseAt(NO_SITE);
        writer.call(ADD, "quiet");
        writer.call(ADD, "busy");

        CopyReport disturbed =
                copy(source, backup, CopyOptions.defaults().withProgress(done -> writer.call(ADD, "busy")));

        assertThat(disturbed.mismatches())
                .extracting(CopyMismatch::name, CopyMismatch::reason)
                .containsExactly(tuple("busy", CopyMismatch.Reason.DIFFERS));

        String last = writer.call(ADD, "busy");
        assertThat(copy(source, backup, CopyOptions.defaults().withReplace(true))
                        .mismatches())
                .isEmpty();
        assertThat(fleetIn(backup).releaseAt(NO_SITE).call(Request.GET, "busy")).isEqualTo(last);
    }

    /** Adds to the sample what the release cannot write: a sharded counter that expires. */
    private SampleData write(Place place) {
        try (Counters counters = place.client(NO_SITE).build()) {
            var options = ShardedCounterOptions.defaults().withExpireAfterCreate(Request.LONG_LIFE);
            counters.shardedCounter(DAILY_VIEWS.name(), options).add(5, "key");
        }
        return SampleData.write(fleetIn(place));
    }

    private static CopyReport copy(Place from, Place to, CopyOptions options) {
        try (Counters source = from.client(NO_SITE).build();
                Counters target = to.client(NO_SITE).build()) {
            return source.admin().copyTo(target, options);
        }
    }

    private void assertMoved(SampleData data, Place source, Place target) {
        List<Expiring> expiring = new ArrayList<>(data.expiring());
        expiring.add(DAILY_VIEWS);
        Map<Expiring, Optional<Instant>> expiries = expiries(source, expiring, Duration.ZERO);
        assertThat(expiries.values()).allMatch(Optional::isPresent);
        assertThat(expiries(target, expiring, Duration.ZERO)).isEqualTo(expiries);

        data.assertAnswers(fleetIn(target));

        SettableClock clock = SettableClock.startingNow();
        try (Counters counters = target.client(NO_SITE).clock(clock).build()) {
            assertThat(counters.shardedCounter(DAILY_VIEWS.name()).add(5, "key"))
                    .isFalse();
            assertThat(counters.shardedCounter(DAILY_VIEWS.name()).sum()).isEqualTo(5);

            assertThat(expiries(target, expiring, Request.LONG_LIFE).values()).allMatch(Optional::isEmpty);

            clock.advance(AtomicLongOptions.defaults().keyRetention());
            assertThat(counters.atomicLong(SampleData.ORDERS).add(1, "0-release"))
                    .as("a key past its retention")
                    .isEqualTo(2 * Request.MANY_KEYS + 1);
        }
    }

    /** Returns when each counter expires, as a client sees it after this much time. It is empty for one that is gone. */
    private static Map<Expiring, Optional<Instant>> expiries(Place place, List<Expiring> counters, Duration later) {
        Clock clock = Clock.offset(Clock.systemUTC(), later);
        Map<Expiring, Optional<Instant>> expiries = new HashMap<>();
        counters.stream().collect(Collectors.groupingBy(Expiring::site)).forEach((site, ofSite) -> {
            try (Counters client = place.client(site).clock(clock).build()) {
                ofSite.forEach(counter -> expiries.put(
                        counter,
                        client.admin()
                                .describe(counter.kind(), counter.name())
                                .map(found -> found.expiresAt().orElseThrow())));
            }
        });
        return expiries;
    }
}
