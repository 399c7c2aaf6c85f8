package io.counters.servers;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AerospikeClusterTest {
    @Test
    void twoNodesAdvertiseTheProxyAndRejoinAfterAKill() {
        var builder = AerospikeCluster.builder().nodes(2).behindProxy();
        try (var cluster =
                builder.namespaceConfig("transaction-pending-limit 3").start()) {
            cluster.kill(1);
            cluster.restart(1);

            assertThat(cluster.info(1, "service-clear-std"))
                    .isEqualTo("127.0.0.1:" + cluster.proxy().ports().get(1));
            assertThat(cluster.info(1, "statistics")).contains("cluster_size=2;");
            assertThat(cluster.info(0, "namespace/test")).contains("nsup-period=1;", "transaction-pending-limit=3;");
            assertThat(cluster.info(0, "namespace/noexpiry")).contains("nsup-period=0;");
        }
    }
}
