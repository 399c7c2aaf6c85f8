package io.counters.manual;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import io.counters.Counters;
import io.counters.OutcomeUnknownException;
import io.counters.QuotaDecision;
import io.counters.QuotaOptions;
import io.counters.StoreUnavailableException;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Function;

class RateLimit extends Filter {
    private final Counters counters;
    private final Function<HttpExchange, String> tenantOf;
    private final Function<String, QuotaOptions> planOf;

    RateLimit(Counters counters, Function<HttpExchange, String> tenantOf, Function<String, QuotaOptions> planOf) {
        this.counters = counters;
        this.tenantOf = tenantOf;
        this.planOf = planOf;
    }

    @Override
    public void doFilter(HttpExchange exchange, Chain chain) throws IOException {
        String tenant = tenantOf.apply(exchange);
        QuotaDecision decision;
        try {
            decision = counters.quota("api/" + tenant, planOf.apply(tenant)).tryAcquire(1);
        } catch (StoreUnavailableException | OutcomeUnknownException e) {
            // With the store down, this serves everyone. Answer 503 where the limit matters more.
            chain.doFilter(exchange);
            return;
        }
        if (decision.allowed()) {
            chain.doFilter(exchange);
            return;
        }
        if (decision.retryAfter().isPresent()) {
            // Rounded up, or the retry would come too soon.
            Duration wait = decision.retryAfter().get().plusMillis(999);
            exchange.getResponseHeaders().set("Retry-After", Long.toString(wait.toSeconds()));
        }
        exchange.sendResponseHeaders(429, -1);
        exchange.close();
    }

    @Override
    public String description() {
        return "Limits each tenant's requests";
    }
}
