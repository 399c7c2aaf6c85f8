package io.counters.hbase;

import static io.counters.hbase.TestCluster.connection;
import static io.counters.hbase.TestCluster.eventually;
import static io.counters.hbase.TestCluster.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import io.counters.spi.Store;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HBaseTableTest {
    private final TableName table = TableName.valueOf(TestCluster.uniqueName());
    private AsyncAdmin admin;

    @BeforeEach
    void connect() {
        admin = connection().getAdmin();
    }

    @Test
    void clientsThatRaceToCreateTheTableAllCountInIt() {
        List<Store> stores = Stream.generate(() -> open(table)).limit(3).toList();
        List<Counters> clients =
                stores.stream().map(store -> TestCluster.client(store, "race")).toList();

        var adds = clients.stream().map(c -> c.atomicLong("n").addAsync(1)).toList();

        assertThat(adds.stream().map(CompletableFuture::join)).containsExactlyInAnyOrder(1L, 2L, 3L);
        assertSplitAndReplicated();
        clients.forEach(Counters::close);
        stores.forEach(Store::close);
    }

    @Test
    void aCreatorThatVanishesHalfwayLeavesAWholeTable() {
        try (Store creator = open(table)) {
            assertThatExceptionOfType(StoreUnavailableException.class)
                    .isThrownBy(() -> creator.read(Set.of("a"), Deadline.after(Duration.ZERO)));
            eventually().until(() -> admin.getProcedures().join().contains(base64Of(table)));
        }

        try (Store store = open(table);
                Counters counters = TestCluster.client(store, "crash")) {
            assertThat(counters.atomicLong("n").increment()).isEqualTo(1);
        }
        assertSplitAndReplicated();
    }

    @Test
    void aTableWithTheWrongSchemaIsRejectedUntilItIsAltered() {
        admin.createTable(TableDescriptorBuilder.newBuilder(table)
                        .setColumnFamily(ColumnFamilyDescriptorBuilder.of("c"))
                        .build())
                .join();
        Store store = HBaseStore.using(connection(), table);

        assertThatExceptionOfType(StoreRejectedException.class)
                .isThrownBy(() -> store.read(Set.of("a"), soon()))
                .withMessageStartingWith("the table " + table + " has the wrong schema: it has no column family 'm'");

        admin.addColumnFamily(table, ColumnFamilyDescriptorBuilder.of("m")).join();
        assertThat(TestCluster.retried(() -> store.read(Set.of("a"), soon()))).isEmpty();
    }

    @Test
    void settingsThatWouldLoseDataAreNamed() {
        TableDescriptor good = admin.getDescriptor(TestCluster.TABLE).join();

        assertWrong(withMarks(good, family -> family.setTimeToLive(60)), "'m' has a TTL");
        assertWrong(withMarks(good, family -> family.setNewVersionBehavior(true)), "NEW_VERSION_BEHAVIOR");
        assertWrong(withMarks(good, family -> family.setScope(0)), "REPLICATION_SCOPE");
        assertWrong(
                TableDescriptorBuilder.newBuilder(good)
                        .setDurability(Durability.ASYNC_WAL)
                        .build(),
                "ASYNC_WAL");
    }

    @Test
    void aTableInAMissingNamespaceIsRejected() {
        Store store = HBaseStore.using(connection(), TableName.valueOf("nowhere:counters"));

        assertThatExceptionOfType(StoreRejectedException.class)
                .isThrownBy(() -> store.read(Set.of("a"), soon()))
                .withMessageContaining("NamespaceNotFoundException: nowhere");
    }

    private void assertSplitAndReplicated() {
        assertThat(admin.getRegions(table).join())
                .map(region -> Bytes.toString(region.getStartKey()))
                .containsExactlyInAnyOrder("", "55", "aa");
        assertThat(admin.getDescriptor(table).join().getColumnFamilies())
                .hasSize(2)
                .allMatch(family -> family.getScope() == HConstants.REPLICATION_SCOPE_GLOBAL);
    }

    private void assertWrong(TableDescriptor descriptor, String reason) {
        assertThatExceptionOfType(StoreRejectedException.class)
                .isThrownBy(() -> new Schema(table, 1).check(descriptor))
                .withMessageContaining(reason);
    }

    private static TableDescriptor withMarks(TableDescriptor good, UnaryOperator<ColumnFamilyDescriptorBuilder> edit) {
        var family = ColumnFamilyDescriptorBuilder.newBuilder(good.getColumnFamily(Layout.MARK_FAMILY));
        return TableDescriptorBuilder.newBuilder(good)
                .modifyColumnFamily(edit.apply(family).build())
                .build();
    }

    // As the master's list of procedures spells it.
    private static String base64Of(TableName table) {
        return Base64.getEncoder().encodeToString(table.getQualifier());
    }

    private static Store open(TableName table) {
        return TestCluster.open(TestCluster.server().uri() + "?splits=3&table=" + table);
    }
}
