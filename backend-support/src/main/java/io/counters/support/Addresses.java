package io.counters.support;

import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/** Writes the hosts that {@link io.counters.spi.StoreUri#hosts} has read. It looks no name up. */
public final class Addresses {
    private Addresses() {}

    /** Returns {@code HOST:PORT}, with an IPv6 address in brackets. */
    public static String text(String host, int port) {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    /** As {@link #text(String, int)}, with a name in lower case. */
    public static String text(InetSocketAddress address) {
        String host = address.getHostString();
        // The zone of an IPv6 address names an interface, in which case matters.
        return text(host.contains(":") ? host : host.toLowerCase(Locale.ROOT), address.getPort());
    }

    /** Returns the addresses between commas, the same in whichever order and case they were typed: for a location. */
    public static String sorted(Collection<InetSocketAddress> addresses) {
        return addresses.stream().map(Addresses::text).distinct().sorted().collect(Collectors.joining(","));
    }
}
