package io.counters.bench.clients;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.counters.bench.load.Shape;
import io.counters.spi.StoreUri;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.BucketProxy;
import io.github.bucket4j.distributed.jdbc.PrimaryKeyMapper;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.distributed.proxy.RemoteBucketBuilder;
import io.github.bucket4j.distributed.proxy.optimization.Optimizations;
import io.github.bucket4j.distributed.serialization.Mapper;
import io.github.bucket4j.postgresql.Bucket4jPostgreSQL;
import io.github.bucket4j.redis.jedis.Bucket4jJedis;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClient;

/**
 * Bucket4j's {@code tryConsume}, on buckets that never expire. No one set-up is its fastest in every shape, so it has
 * one for calls that contend for a key, and one for those that do not.
 */
public final class Bucket4jPeer implements Limiter {
    /** Jedis's default. With more, more compare-and-swaps on a hot key are in vain. */
    private static final int FEW_CONNECTIONS = 8;

    private static final int CONNECTION_A_THREAD = 64;

    private final ProxyManager<String> contended;
    private final ProxyManager<String> uncontended;
    private final boolean batching;
    private final Closeable connections;

    private Bucket4jPeer(
            ProxyManager<String> contended, ProxyManager<String> uncontended, boolean batching, Closeable connections) {
        this.contended = contended;
        this.uncontended = uncontended;
        this.batching = batching;
        this.connections = connections;
    }

    public static Bucket4jPeer open(Backend store, String uri, boolean batching) throws SQLException {
        StoreUri parsed = StoreUri.parse(uri);
        return store.isRedis() ? onRedis(parsed, batching) : onPostgresql(parsed, batching);
    }

    private static Bucket4jPeer onRedis(StoreUri uri, boolean batching) {
        RedisClient few = jedis(uri, FEW_CONNECTIONS);
        RedisClient many = jedis(uri, CONNECTION_A_THREAD);
        return new Bucket4jPeer(compareAndSwap(few), compareAndSwap(many), batching, () -> {
            few.close();
            many.close();
        });
    }

    private static RedisClient jedis(StoreUri uri, int connections) {
        var pool = new ConnectionPoolConfig();
        pool.setMaxTotal(connections);
        pool.setMaxIdle(connections);
        return RedisClient.builder()
                .hostAndPort(HostAndPort.from(uri.authority()))
                .poolConfig(pool)
                .build();
    }

    private static ProxyManager<String> compareAndSwap(RedisClient jedis) {
        return Bucket4jJedis.casBasedBuilder(jedis).keyMapper(Mapper.STRING).build();
    }

    /** An advisory lock costs a round trip more than a row's, but passes faster from one waiter to the next. */
    private static Bucket4jPeer onPostgresql(StoreUri uri, boolean batching) throws SQLException {
        HikariConfig config = PlainPostgresql.poolSettings(uri);
        // Full pools for every client of every contender would be more than the server takes.
        config.setMinimumIdle(1);
        var pool = new HikariDataSource(config);
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE IF NOT EXISTS bucket (id text PRIMARY KEY, state bytea)");
        }
        return new Bucket4jPeer(
                Bucket4jPostgreSQL.advisoryLockBasedBuilder(pool)
                        .primaryKeyMapper(PrimaryKeyMapper.STRING)
                        .build(),
                Bucket4jPostgreSQL.selectForUpdateBasedBuilder(pool)
                        .primaryKeyMapper(PrimaryKeyMapper.STRING)
                        .build(),
                batching,
                pool);
    }

    @Override
    public Bucket bucket(String name, BucketPlan plan, Shape shape) {
        BucketConfiguration configuration = BucketConfiguration.builder()
                .addLimit(limit -> limit.capacity(plan.capacity()).refillGreedy(1, plan.tokenTime()))
                .build();
        // Batching leaves a client one request at a time on a key.
        boolean contends = batching ? shape.isContended() && shape.hasSeveralClients() : shape.isContended();
        RemoteBucketBuilder<String> builder = (contends ? contended : uncontended).builder();
        BucketProxy bucket = (batching ? builder.withOptimization(Optimizations.batching()) : builder)
                .build(name, () -> configuration);
        return new Bucket(() -> bucket.tryConsume(1), bucket::getAvailableTokens);
    }

    @Override
    public void close() throws IOException {
        connections.close();
    }
}
