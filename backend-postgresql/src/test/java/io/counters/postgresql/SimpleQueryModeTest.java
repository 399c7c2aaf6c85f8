package io.counters.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.counters.StoreUnavailableException;
import io.counters.spi.Cell;
import io.counters.spi.ItemResult;
import io.counters.spi.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In this mode the driver sends a transaction's statements one by one, so each after a failed one fails too. */
class SimpleQueryModeTest extends OnSchema {
    private static final String SIMPLE = "&preferQueryMode=simple";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFirstWriteCreatesTheTables(boolean borrowing) {
        Store store = store(borrowing);

        assertThat(store.create(blank("a"), patiently()).key()).isEqualTo("a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLockedRowLeavesNoDoubtAndFailsNoOtherCreation(boolean borrowing) throws SQLException {
        store().create(blank("c"), patiently());
        sql(
                begin(Connection.TRANSACTION_READ_COMMITTED),
                "INSERT INTO counters_cells VALUES ('b', 1, 1, 0, '{}', 0, 0)");

        List<ItemResult<Cell>> results = store(borrowing).createAll(List.of(blank("a"), blank("b")), patiently());

        assertThat(results.get(0).get().key()).isEqualTo("a");
        assertThatThrownBy(results.get(1)::get).isInstanceOf(StoreUnavailableException.class);
    }

    private Store store(boolean borrowing) {
        if (!borrowing) {
            return closing(open(uri() + SIMPLE));
        }
        HikariDataSource pool = pool(1);
        pool.setJdbcUrl(pool.getJdbcUrl() + SIMPLE);
        return closing(PostgresqlStore.using(pool));
    }
}
