package io.counters.datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.spi.Store;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every URI here names an emulator, so that nothing can look for Google's credentials. */
class DatastoreProviderTest {
    @ParameterizedTest
    @CsvSource({
        "' DATASTORE://Shop/ ?Emulator= 127.0.0.1:9 ', shop?kind=Counter&emulator=127.0.0.1:9",
        "datastore://shop/(default)?emulator=http://LocalHost/, shop?kind=Counter&emulator=localhost:8081",
        "datastore://shop/orders/?emulator=[::1]:9&kind=Tally, shop/orders?kind=Tally&emulator=[::1]:9",
        "datastore://example.com:shop?emulator=::1:9, example.com:shop?kind=Counter&emulator=[::1]:9"
    })
    void aUriWorksAsPeopleTypeIt(String uri, String location) {
        try (Store store = Emulator.open(uri)) {
            assertThat(store.location()).isEqualTo("datastore://" + location);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "datastore:?emulator=127.0.0.1, project ID",
        "datastore://localhost:8081?emulator=127.0.0.1, ?emulator=HOST:PORT",
        "datastore://shop/orders/more?emulator=127.0.0.1, Only a database ID",
        "datastore://shop?emulator=, one HOST:PORT",
        "datastore://shop?emulator=127.0.0.1:99999, one HOST:PORT",
        "datastore://shop?emulator=https://127.0.0.1:9, one HOST:PORT",
        "'datastore://shop?emulator=127.0.0.1:8,127.0.0.1:9', one HOST:PORT",
        "datastore://shop?emulator=127.0.0.1&kind=, A kind has",
        "datastore://shop?emulator=127.0.0.1&kind=__kind__, does not start with __"
    })
    void aUriThatMakesNoSenseNamesTheCause(String uri, String cause) {
        assertThatThrownBy(() -> Emulator.open(uri))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aUriAndAClientOfTheSameDataHaveOneLocation() {
        try (Store opened = Emulator.open("datastore://counters-test?emulator=LocalHost:9");
                Store given = DatastoreStore.using(
                        Emulator.options("LocalHost:9").build().getService())) {
            assertThat(given.location()).isEqualTo(opened.location());
        }
    }
}
