package io.counters.etcd;

import static io.counters.etcd.Fixtures.ETCD;
import static io.counters.etcd.Fixtures.add;
import static io.counters.etcd.Fixtures.createCell;
import static io.counters.etcd.Fixtures.eventually;
import static io.counters.etcd.Fixtures.open;
import static io.counters.etcd.Fixtures.raw;
import static io.counters.etcd.Fixtures.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.counters.spi.Cell;
import io.counters.spi.Store;
import io.etcd.jetcd.Client;
import io.netty.util.Version;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpeningTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' ETCD://LocalHost/ '                      | etcd://localhost:2379?prefix=/counters/
            etcd://127.0.0.1:2, 127.0.0.1:1,           | etcd://127.0.0.1:1,127.0.0.1:2?prefix=/counters/
            etcd://[::1]?Prefix=/shop                  | etcd://[::1]:2379?prefix=/shop/
            etcd://root:secret@127.0.0.1?tls=YES       | etcd://127.0.0.1:2379?prefix=/counters/
            """)
    void aUriAsPeopleTypeItGivesOneLocationWithNoSecret(String uri, String location) {
        try (Store store = open(uri)) {
            assertThat(store.location()).isEqualTo(location);
            assertThat(store).hasToString(location);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            etcd://                                | needs a host
            etcd://127.0.0.1/shop                  | prefix=
            etcd://127.0.0.1?prefix=               | prefix
            etcd://127.0.0.1?prefix=a%23b          | prefix
            etcd://127.0.0.1?password=secret       | user and password
            etcd://127.0.0.1?tls-key=k.pem         | tls-cert and tls-key
            etcd://127.0.0.1?tls=no&tls-ca=ca.pem  | contradicts
            """)
    void aUriThatMakesNoSenseIsRefusedWithTheCause(String uri, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> open(uri))
                .withMessageContaining(cause)
                .withMessageNotContaining("secret");
    }

    @Test
    void anIpv6AddressConnects() {
        try (Store store = open("etcd://[::ffff:127.0.0.1]:" + ETCD.get().port() + "?prefix=/six")) {
            assertThat(raw("/six/cells/" + createCell(store, 6).key() + "#value"))
                    .isEqualTo("6");
        }
    }

    @Test
    void theApplicationsClientIsUsedWithinItsNamespaceAndLeftOpen() throws Exception {
        try (Client client = Client.builder()
                .endpoints("http://" + ETCD.get().address())
                .namespace(Keys.bytes("/tenant"))
                .build()) {
            try (Store store = EtcdStore.using(client, "/shop")) {
                Cell cell = createCell(store, 1);
                AtomicInteger signals = new AtomicInteger();
                store.watch(cell.key(), signals::incrementAndGet);
                eventually().until(() -> signals.get() == 1);
                store.apply(add(cell, 1, 1), soon());

                eventually().until(() -> signals.get() == 2);
                assertThat(raw("/tenant/shop/cells/" + cell.key() + "#value")).isEqualTo("2");
            }
            eventually().until(() -> ETCD.get().watchers() == 0);
            assertThat(client.getKVClient().get(Keys.bytes("absent")).get().getCount())
                    .isZero();
        }
    }

    /** The POM manages no Netty version, so an application's build resolves the same ones as this. */
    @Test
    void allOfNettyHasOneVersion() {
        assertThat(Version.identify().values().stream()
                        .map(Version::artifactVersion)
                        .distinct())
                .hasSize(1);
    }
}
