package io.counters.hbase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.counters.core.DistributedCounters;
import io.counters.spi.Store;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HBaseUriTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hbase://127.0.0.1                            | hbase://127.0.0.1:2181?table=counters
            '  HBASE://LocalHost:2182/ '                 | hbase://localhost:2182?table=counters
            hbase://127.0.0.2:1, 127.0.0.1:2,            | hbase://127.0.0.1:2,127.0.0.2:1?table=counters
            hbase://[::1]?Table = app:Jobs & splits= 256 | hbase://[::1]:2181?table=app:Jobs
            hbase://127.0.0.1?table=default:counters     | hbase://127.0.0.1:2181?table=counters
            """)
    void readsUrisAsPeopleTypeThem(String uri, String location) {
        try (Store store = TestCluster.open(uri)) {
            assertThat(store.location()).isEqualTo(location);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hbase://                          | needs a host
            hbase://127.0.0.1/hbase           | has no path
            hbase://127.0.0.1?table=          | option table
            hbase://127.0.0.1?table=a b       | option table
            hbase://127.0.0.1?table=a:b:c     | option table
            hbase://127.0.0.1?splits=0        | from 1 to 256
            hbase://127.0.0.1?splits=257      | from 1 to 256
            hbase://127.0.0.1?splits=many     | from 1 to 256
            hbase://127.0.0.1?prefix=a        | splits
            hbase://me:hunter2@127.0.0.1      | splits
            """)
    void refusesWhatMakesNoSenseAndSaysWhy(String uri, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DistributedCounters.open(uri))
                .withMessageContaining(reason)
                .withMessageNotContaining("hunter2");
    }

    @Test
    void aConfigurationAndAUriOfOneClusterHaveOneLocation() {
        var configuration = new Configuration(false);
        configuration.set(HConstants.ZOOKEEPER_QUORUM, "127.0.0.2, 127.0.0.1:7");
        configuration.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, 9);

        try (Store configured = HBaseStore.using(configuration, TestCluster.TABLE);
                Store opened = TestCluster.open("hbase://127.0.0.1:7,127.0.0.2:9")) {
            assertThat(configured.location()).isEqualTo(opened.location());
        }
    }
}
