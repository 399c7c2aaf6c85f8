package io.counters.hbase;

import static io.counters.hbase.TestCluster.PATIENCE;
import static io.counters.hbase.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchAbortedException;
import io.counters.LatchLevel;
import io.counters.LatchNotFoundException;
import io.counters.LatchOptions;
import io.counters.core.DistributedCounters;
import io.counters.servers.HBaseCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@EnabledIfSystemProperty(
        named = "hbase.replication.test",
        matches = "true",
        disabledReason = "starts two more HBase clusters; run it with -Dhbase.replication.test")
class HBaseReplicationTest {
    private static final String PEER = "other";
    private static final LatchOptions XDC =
            LatchOptions.defaults().withLevel(LatchLevel.XDC).withSites(Set.of("east", "west"));

    private record Site(HBaseCluster cluster, AsyncConnection connection, Counters counters) {
        static Site start(String name) {
            HBaseCluster cluster = HBaseCluster.start();
            String uri = cluster.uri() + "?splits=2";
            TestCluster.ready(TestCluster.open(uri)).close();
            return new Site(
                    cluster,
                    TestCluster.connect(cluster),
                    DistributedCounters.builder()
                            .uri(uri)
                            .site(name)
                            .timeout(PATIENCE)
                            .build());
        }

        void replicateTo(Site other) {
            var peer = ReplicationPeerConfig.newBuilder().setClusterKey(other.cluster.clusterKey());
            connection.getAdmin().addReplicationPeer(PEER, peer.build()).join();
        }

        DistributedCountDownLatch awaitLatch(String name) {
            DistributedCountDownLatch latch = counters.getCountDownLatch(name);
            eventually().ignoreException(LatchNotFoundException.class).until(() -> latch.getCount() > 0);
            return latch;
        }

        void stop() throws IOException {
            counters.close();
            connection.close();
            cluster.close();
        }
    }

    private static Site east;
    private static Site west;

    @BeforeAll
    static void startTwoClustersThatReplicateToEachOther() {
        east = Site.start("east");
        west = Site.start("west");
        east.replicateTo(west);
        west.replicateTo(east);
    }

    @AfterAll
    static void stop() throws IOException {
        east.stop();
        west.stop();
    }

    @Test
    void tasksOfBothSitesOpenTheLatchAtBoth() throws InterruptedException {
        var atEast = east.counters.createCountDownLatch("many", 400, XDC);
        var atWest = west.awaitLatch("many");

        for (int task = 0; task < 200; task++) {
            atEast.countDown("east-" + task);
            atWest.countDown("west-" + task);
        }

        assertThat(atEast.await(PATIENCE)).isTrue();
        assertThat(atWest.await(PATIENCE)).isTrue();
        assertThat(atWest.finishedTasks()).hasSize(400);
    }

    @Test
    void aTaskReportedAtBothSitesWhileTheyAreApartCountsOnce() throws InterruptedException {
        var atEast = east.counters.createCountDownLatch("twice", 3, XDC);
        var atWest = west.awaitLatch("twice");
        var sites = Set.of(east, west);

        sites.forEach(
                site -> site.connection.getAdmin().disableReplicationPeer(PEER).join());
        try {
            assertThat(atEast.countDown("a")).isTrue();
            atWest.countDown("a");
            assertThat(atWest.countDown("b")).isTrue();
        } finally {
            sites.forEach(site ->
                    site.connection.getAdmin().enableReplicationPeer(PEER).join());
        }
        eventually().until(() -> atEast.isFinished("b"));

        assertThat(atEast.await(Duration.ZERO)).isFalse();
        assertThat(atEast.getCount()).isEqualTo(1);
        atEast.countDown("c");
        assertThat(atEast.await(PATIENCE)).isTrue();
        assertThat(atWest.await(PATIENCE)).isTrue();
        assertThat(atWest.finishedTasks()).containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void anAbortAtOneSiteFailsTheWaitersOfTheOther() {
        var atEast = east.counters.createCountDownLatch("aborted", 2, XDC);

        west.awaitLatch("aborted").abort("disk full");

        assertThatExceptionOfType(LatchAbortedException.class)
                .isThrownBy(() -> atEast.await(PATIENCE))
                .withMessageContaining("disk full");
    }

    @Test
    void aDeletionReachesTheOtherSiteAndTheNameStartsAfresh() throws InterruptedException {
        var atEast = east.counters.createCountDownLatch("deleted", 2, XDC);
        var atWest = west.awaitLatch("deleted");
        atWest.countDown("a");
        eventually().until(() -> atEast.isFinished("a"));

        east.counters.admin().deleteLatch("deleted");

        assertThatExceptionOfType(LatchNotFoundException.class).isThrownBy(() -> atWest.await(PATIENCE));
        var again = east.counters.createCountDownLatch("deleted", 1, XDC);
        assertThat(again.getCount()).isEqualTo(1);
        assertThat(west.awaitLatch("deleted").countDown("a")).isTrue();
        assertThat(again.await(PATIENCE)).isTrue();
    }
}
