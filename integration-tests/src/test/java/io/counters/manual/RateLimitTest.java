package io.counters.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.counters.Counters;
import io.counters.QuotaOptions;
import io.counters.core.DistributedCounters;
import io.counters.tck.Fault;
import io.counters.tck.FaultyStore;
import io.counters.tck.SettableClock;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class RateLimitTest {
    private static final String LOOPBACK = "127.0.0.1";

    private record Response(int status, String retryAfter) {}

    private static final Response SERVED = new Response(204, null);

    private final FaultyStore store = FaultyStore.inMemory();
    private final SettableClock clock = SettableClock.startingNow();
    private final HttpServer server;

    @AutoClose
    private final Counters counters =
            DistributedCounters.builder().store(store).clock(clock).build();

    RateLimitTest() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getAllByName(LOOPBACK)[0], 0), 0);
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @Test
    void theManualShowsTheCodeThatRunsHere() throws IOException {
        assertThat(Manual.blocks("docs/quotas.md", "java")).contains(Manual.example("RateLimit"));
    }

    @Test
    void aTenantPastItsLimitIsToldWhenToComeBack() throws IOException {
        serve(counters);
        assertThat(get("acme")).isEqualTo(SERVED);
        assertThat(get("acme")).isEqualTo(SERVED);

        assertThat(get("acme")).isEqualTo(new Response(429, "30"));
        assertThat(get("other")).isEqualTo(SERVED);
        assertThat(get("suspended")).isEqualTo(new Response(429, null));
        clock.advance(Duration.ofMillis(29_999));
        assertThat(get("acme")).isEqualTo(new Response(429, "1"));
        clock.advance(Duration.ofMillis(1));
        assertThat(get("acme")).isEqualTo(SERVED);
    }

    @Test
    void everyoneIsServedWhileTheStoreIsDown() throws IOException {
        serve(counters.withTimeout(Duration.ofMillis(50)));
        store.always(Fault.OUTAGE);

        assertThat(get("suspended")).isEqualTo(SERVED);
    }

    private void serve(Counters client) {
        RateLimit limit = new RateLimit(
                client,
                exchange -> exchange.getRequestHeaders().getFirst("Tenant"),
                tenant -> QuotaOptions.tokenBucket(tenant.equals("suspended") ? 0 : 2, Duration.ofMinutes(1)));
        server.createContext("/", exchange -> {
                    exchange.sendResponseHeaders(204, -1);
                    exchange.close();
                })
                .getFilters()
                .add(limit);
        server.start();
    }

    private Response get(String tenant) throws IOException {
        URI address =
                URI.create("http://" + LOOPBACK + ":" + server.getAddress().getPort() + "/");
        HttpURLConnection connection = (HttpURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
        try {
            connection.setRequestProperty("Tenant", tenant);
            return new Response(connection.getResponseCode(), connection.getHeaderField("Retry-After"));
        } finally {
            connection.disconnect();
        }
    }
}
