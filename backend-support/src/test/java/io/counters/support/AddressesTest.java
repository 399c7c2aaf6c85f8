package io.counters.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.spi.StoreUri;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;

class AddressesTest {
    @Test
    void aLocationIsTheSameHoweverItsHostsWereTyped() {
        assertThat(Addresses.sorted(StoreUri.parse("acme://B:2,a,[::1]:3,b:2").hosts(1)))
                .isEqualTo("[::1]:3,a:1,b:2");
    }

    @Test
    void theZoneOfAnAddressKeepsItsCase() {
        assertThat(Addresses.text(InetSocketAddress.createUnresolved("fe80::1%Eth0", 7)))
                .isEqualTo("[fe80::1%Eth0]:7");
    }
}
