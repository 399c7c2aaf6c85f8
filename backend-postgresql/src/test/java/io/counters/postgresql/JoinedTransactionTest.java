package io.counters.postgresql;

import static io.counters.postgresql.PostgresqlStore.within;
import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static java.sql.Connection.TRANSACTION_REPEATABLE_READ;
import static java.sql.Connection.TRANSACTION_SERIALIZABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.counters.CounterNotWritableException;
import io.counters.CounterStatus;
import io.counters.Counters;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.core.DistributedCounters;
import io.counters.spi.StoreTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JoinedTransactionTest extends OnSchema {
    private Counters counters;
    private ShardedCounter orders;

    @BeforeEach
    void open() {
        counters = counters();
        orders = counters.shardedCounter("orders");
    }

    static IntStream levels() {
        return IntStream.of(TRANSACTION_READ_COMMITTED, TRANSACTION_REPEATABLE_READ, TRANSACTION_SERIALIZABLE);
    }

    @ParameterizedTest
    @MethodSource("levels")
    void aRollbackTakesTheAddAndItsKeyBackAndACommitKeepsBoth(int level) throws SQLException {
        Connection connection = begin(level);
        // The first round finds no tables, and the second an open shard.
        for (int round = 0; round < 2; round++) {
            String key = "key" + round;
            assertThat(orders.addWithin(within(connection), 100, key)).isTrue();
            orders.addWithin(within(connection), 100);
            connection.rollback();

            assertThat(orders.addWithin(within(connection), 2, key)).isTrue();
            assertThat(orders.addWithin(within(connection), 2, key)).isFalse();
            orders.addWithin(within(connection), 1);
            orders.addWithin(within(connection), 1);
            assertThat(orders.sum()).isEqualTo(4L * round);
            connection.commit();

            assertThat(orders.add(2, key)).isFalse();
            assertThat(orders.sum()).isEqualTo(4L * round + 4);
        }
    }

    @Test
    void aKeyIsOneWithThoseOfPlainAddsUntilItExpires() throws SQLException {
        orders.add(2, "key");
        Connection connection = begin(TRANSACTION_READ_COMMITTED);

        assertThat(orders.addWithin(within(connection), 2, "key")).isFalse();
        assertThatThrownBy(() -> orders.addWithin(within(connection), 3, "key"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("was used with the amount 2");
        sql("UPDATE counters_marks SET expires_at = 1");
        assertThat(orders.addWithin(within(connection), 3, "key")).isTrue();
        connection.commit();

        assertThat(orders.add(3, "key")).isFalse();
        assertThat(orders.sum()).isEqualTo(5);
    }

    @ParameterizedTest
    @MethodSource("levels")
    void rivalTransactionsAndPlainAddsCountEachKeyOnce(int level) throws Exception {
        counters.atomicLong("tables").start();
        List<Future<Integer>> rivals = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            Connection connection = begin(level);
            rivals.add(inBackground(() -> keysCounted(connection)));
        }

        int counted = 0;
        for (int key = 0; key < 15; key++) {
            counted += orders.add(1, "key" + key) ? 1 : 0;
            orders.add(100);
        }

        for (Future<Integer> rival : rivals) {
            counted += rival.get();
        }
        assertThat(counted).isEqualTo(15);
        assertThat(orders.sum()).isEqualTo(15 + 4 * 15 * 100);
    }

    private int keysCounted(Connection connection) throws SQLException {
        int counted = 0;
        for (int key = 0; key < 15; key++) {
            String name = "key" + key;
            counted += committed(connection, () -> orders.addWithin(within(connection), 1, name)) ? 1 : 0;
            committed(connection, () -> {
                orders.addWithin(within(connection), 100);
                return true;
            });
        }
        return counted;
    }

    /** Runs a transaction again after a serialization failure, which {@code READ COMMITTED} must never need. */
    private static boolean committed(Connection connection, BooleanSupplier work) throws SQLException {
        while (true) {
            try {
                boolean result = work.getAsBoolean();
                connection.commit();
                return result;
            } catch (StoreUnavailableException | SQLException e) {
                connection.rollback();
                assertThat((e instanceof SQLException own ? own : (SQLException) e.getCause()).getSQLState())
                        .isEqualTo("40001");
                assertThat(connection.getTransactionIsolation()).isNotEqualTo(TRANSACTION_READ_COMMITTED);
            }
        }
    }

    @Test
    void transactionsOnDifferentShardsDoNotWaitForEachOther() throws SQLException {
        orders.add(1, "a");
        orders.add(1, "b");
        sql("UPDATE counters_marks SET expires_at = 1");
        assertThat(sql("SELECT count(DISTINCT key) FROM counters_marks")).containsExactly("2");
        Connection first = begin(TRANSACTION_READ_COMMITTED);
        Connection second = begin(TRANSACTION_READ_COMMITTED);
        sql(second, "SET lock_timeout = 1");

        orders.addWithin(within(first), 1, "a");
        orders.addWithin(within(second), 1, "b");
        second.commit();
        first.commit();

        assertThat(orders.sum()).isEqualTo(4);
    }

    @Test
    void readOnlyWaitsForAnOpenTransactionAndRefusesOneThatWaitedBehindIt() throws Exception {
        ShardedCounter single = counters.shardedCounter(
                "single", ShardedCounterOptions.defaults().withShards(1));
        single.add(1);
        Connection first = begin(TRANSACTION_READ_COMMITTED);
        Connection second = begin(TRANSACTION_READ_COMMITTED);
        single.addWithin(within(first), 10);
        Future<Throwable> late = inBackground(() -> {
            Throwable thrown = catchThrowable(() -> single.addWithin(within(second), 100));
            second.commit();
            return thrown;
        });
        awaitLockWait(late);

        Future<Long> closing = inBackground(() -> {
            counters.admin().setReadOnly("single", true);
            return single.sum();
        });
        await().until(() -> single.status() == CounterStatus.READ_ONLY);
        first.commit();

        assertThat(closing.get()).isEqualTo(11);
        assertThat(late.get()).isInstanceOf(CounterNotWritableException.class);
        assertThat(single.sum()).isEqualTo(11);
    }

    @Test
    void aTransactionWhoseSnapshotIsOlderThanAResetAddsNothing() throws SQLException {
        orders.add(1, "key");
        Connection connection = begin(TRANSACTION_REPEATABLE_READ);
        sql(connection, "SELECT 1");
        counters.admin().resetShardedCounter("orders").join();

        assertThatThrownBy(() -> orders.addWithin(within(connection), 1))
                .isInstanceOf(StoreUnavailableException.class)
                .hasCauseInstanceOf(SQLException.class);
    }

    @Test
    void anAddToAnExpiredCounterStartsTheNext() throws SQLException {
        orders.add(5);
        sql("UPDATE counters_cells SET expires_at = 1");
        Connection connection = begin(TRANSACTION_READ_COMMITTED);

        orders.addWithin(within(connection), 1);
        connection.commit();

        assertThat(orders.sum()).isEqualTo(1);
    }

    @Test
    void aSlowerClientCannotOpenAShardOfTheExpiredCounterThatATransactionReplaces() throws Exception {
        ShardedCounterOptions hourly =
                ShardedCounterOptions.defaults().withShards(16).withExpireAfterCreate(Duration.ofHours(1));
        ShardedCounter slow = counters.shardedCounter("hourly", hourly);
        slow.add(100, "a");
        Counters fast = closing(DistributedCounters.builder()
                .store(store())
                .clock(Clock.offset(Clock.systemUTC(), Duration.ofMinutes(61)))
                .noCleanUp()
                .build());
        Connection connection = begin(TRANSACTION_READ_COMMITTED);
        fast.shardedCounter("hourly", hourly).addWithin(within(connection), 5);
        Future<Boolean> opening = inBackground(() -> slow.add(1, "b"));
        awaitLockWait(opening);
        connection.commit();
        opening.get();

        slow.add(1, "b");

        assertThat(slow.sum()).isEqualTo(6);
    }

    @Test
    void aRollbackToASavepointTakesBackOnlyTheLaterAddAndItsKey() throws SQLException {
        Connection connection = begin(TRANSACTION_READ_COMMITTED);
        StoreTransaction transaction = within(connection);
        orders.addWithin(transaction, 1, "a");
        Savepoint savepoint = connection.setSavepoint();
        orders.addWithin(transaction, 10, "b");
        connection.rollback(savepoint);

        assertThat(orders.addWithin(transaction, 1, "a")).isFalse();
        assertThat(orders.addWithin(transaction, 100, "b")).isTrue();
        connection.commit();
        assertThat(orders.sum()).isEqualTo(101);
    }

    @Test
    void aTransactionThatIsReadOnlyOrHasFailedIsNotWorthRunningAgain() throws SQLException {
        orders.add(1);
        Connection connection = begin(TRANSACTION_READ_COMMITTED);
        connection.setReadOnly(true);

        for (String cause : List.of("read-only transaction", "aborted")) {
            assertThatThrownBy(() -> orders.addWithin(within(connection), 1))
                    .isInstanceOf(StoreRejectedException.class)
                    .hasMessageContaining(cause);
        }
    }

    @Test
    void aConnectionWithNoTransactionIsRefused() throws SQLException {
        Connection connection = begin(TRANSACTION_READ_COMMITTED);
        StoreTransaction stale = within(connection);
        connection.setAutoCommit(true);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> within(connection))
                .withMessageContaining("auto-commit");
        assertThatIllegalArgumentException().isThrownBy(() -> orders.addWithin(stale, 1));
        connection.close();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> within(connection))
                .withMessageContaining("closed");
        assertThat(orders.sum()).isZero();
    }
}
