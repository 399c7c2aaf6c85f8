/** Keeps counters and latches in Redis or Valkey. */
// Jedis has no module descriptor, only a name.
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module io.counters.redis {
    requires transitive io.counters.core;
    requires transitive io.counters.support;
    requires transitive redis.clients.jedis;
    requires org.slf4j;

    exports io.counters.redis;

    provides io.counters.spi.StoreProvider with
            io.counters.redis.RedisProvider,
            io.counters.redis.RedisTlsProvider;
}
