package io.counters.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class EtcdClusterTest {
    @Test
    void threeMembersElectAnotherLeaderAndKeepTheirData() {
        try (var etcd = EtcdCluster.builder().members(3).start()) {
            etcd.etcdctl("put", "key", "kept");
            int first = etcd.leader().orElseThrow();

            etcd.kill(first);
            await().atMost(Duration.ofMinutes(1)).until(() -> etcd.leader().isPresent());
            etcd.kill();
            etcd.restart();

            assertThat(etcd.etcdctl("get", "key")).contains("kept");
            assertThat(etcd.watchers()).isZero();
        }
    }

    @Test
    void aSecuredClusterCanBeCompactedAlsoWithNoWriteSinceTheLastTime() {
        try (var etcd = EtcdCluster.builder().tls().flags("--bcrypt-cost=4").start()) {
            etcd.enableAuth("secret");
            etcd.etcdctl("put", "key", "old");
            etcd.etcdctl("put", "key", "new");

            etcd.reclaimSpace();
            etcd.compact();

            assertThatThrownBy(() -> etcd.etcdctl("get", "key", "--rev=2")).hasMessageContaining("compacted");
            assertThat(etcd.uri()).contains("tls-ca=" + etcd.certificates().ca());
        }
    }

    @Test
    void aFailedStartShowsTheLog() {
        EtcdCluster.start().close(); // Skips this test where etcd is missing.

        assertThatThrownBy(() ->
                        EtcdCluster.builder().flags("--election-timeout=1").start())
                .hasMessageContaining("exited with")
                .hasMessageContaining("--election-timeout");
    }
}
