package io.counters.bench.clients;

import io.counters.bench.load.Client;
import io.counters.spi.StoreUri;
import java.io.IOException;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** The client's {@code Increment}, on a table with the default settings. */
final class PlainHBase implements Client {
    private static final TableName TABLE = TableName.valueOf("plain");
    private static final byte[] COLUMN = Bytes.toBytes("v");

    private final Connection connection;

    PlainHBase(StoreUri uri) throws IOException {
        var configuration = HBaseConfiguration.create();
        configuration.set(HConstants.ZOOKEEPER_QUORUM, uri.authority());
        connection = ConnectionFactory.createConnection(configuration);
        try (Admin admin = connection.getAdmin()) {
            if (!admin.tableExists(TABLE)) {
                admin.createTable(TableDescriptorBuilder.newBuilder(TABLE)
                        .setColumnFamily(ColumnFamilyDescriptorBuilder.of(COLUMN))
                        .build());
            }
        }
    }

    @Override
    public Counter counter(String name) {
        byte[] row = Bytes.toBytes(name);
        return new Counter(() -> increment(row), () -> read(row));
    }

    // A Table is cheap, and not thread-safe.
    private long increment(byte[] row) throws IOException {
        try (Table table = connection.getTable(TABLE)) {
            return table.incrementColumnValue(row, COLUMN, COLUMN, 1);
        }
    }

    private long read(byte[] row) throws IOException {
        try (Table table = connection.getTable(TABLE)) {
            return Bytes.toLong(table.get(new Get(row)).getValue(COLUMN, COLUMN));
        }
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }
}
