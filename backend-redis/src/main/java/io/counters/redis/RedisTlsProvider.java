package io.counters.redis;

/** Opens {@code rediss://}, which is {@code redis://} over TLS. It is public only for {@link java.util.ServiceLoader}. */
public final class RedisTlsProvider extends RedisProvider {
    /** Creates the provider. */
    public RedisTlsProvider() {}

    @Override
    public String scheme() {
        return "rediss";
    }
}
