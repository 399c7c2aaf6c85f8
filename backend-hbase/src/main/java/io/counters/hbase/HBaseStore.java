package io.counters.hbase;

import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.ItemResult;
import io.counters.spi.Lookup;
import io.counters.spi.Mark;
import io.counters.spi.NewCell;
import io.counters.spi.Outcome;
import io.counters.spi.Page;
import io.counters.spi.ReclaimScope;
import io.counters.spi.Reclaimed;
import io.counters.spi.ScanListener;
import io.counters.spi.Snapshot;
import io.counters.support.AbstractBatchStore;
import io.counters.support.Damage;
import io.counters.support.Plan;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;

/**
 * Keeps each cell, with its marks, in one row of an HBase table. The first request creates the table if it is
 * missing. Thread-safe.
 */
public final class HBaseStore extends AbstractBatchStore {
    private static final int CELLS_PER_PAGE = 500;
    private static final int BATCH_SIZE = 200;

    private final Connector connector;
    private final Rows rows;
    private final Rounds rounds;
    private final Writer writer;

    HBaseStore(Connector connector, String location) {
        super("hbase", location);
        this.connector = connector;
        this.rows = new Rows(connector);
        this.rounds = new Rounds(connector);
        this.writer = new Writer(rows);
    }

    /**
     * Returns a store on the application's connection, which it never closes. The connection's retries and timeouts
     * stay as they are for the application, and do not apply to this store's requests. It does no I/O.
     */
    public static HBaseStore using(AsyncConnection connection, TableName table) {
        var schema = new Schema(table, Schema.DEFAULT_REGIONS);
        return new HBaseStore(
                Connector.borrowing(connection, schema), schema.location(addresses(connection.getConfiguration())));
    }

    /**
     * Returns a store that makes its own connection from a copy of this configuration, at its first request. An
     * application that has only a blocking {@code Connection} passes {@code connection.getConfiguration()}: that
     * kind of connection resends a write whose reply was lost, and no call can forbid it.
     */
    public static HBaseStore using(Configuration configuration, TableName table) {
        var schema = new Schema(table, Schema.DEFAULT_REGIONS);
        var copy = new Configuration(configuration);
        return new HBaseStore(Connector.owning(() -> copy, schema), schema.location(addresses(copy)));
    }

    private static String addresses(Configuration configuration) {
        int port = configuration.getInt(HConstants.ZOOKEEPER_CLIENT_PORT, HConstants.DEFAULT_ZOOKEEPER_CLIENT_PORT);
        String quorum = configuration.getTrimmedStringCollection(HConstants.ZOOKEEPER_QUORUM).stream()
                .map(host -> host.matches(".*:[0-9]+") ? host : host + ":" + port)
                .collect(Collectors.joining(","));
        return configuration.get("hbase.client.bootstrap.servers", quorum);
    }

    @Override
    public boolean comparesAndSwaps() {
        return true;
    }

    @Override
    public Outcome apply(Change change, Deadline deadline) {
        return rounds.run(writer.apply(change), deadline);
    }

    private static Plan<Action, Optional<Snapshot>> lookUp(String key, Set<String> marks) {
        return Rows.read(key, marks).map(found -> found.map(row -> new Snapshot(row.cell(), row.marks())));
    }

    @Override
    public int batchSize() {
        return BATCH_SIZE;
    }

    @Override
    public List<ItemResult<Outcome>> applyAll(List<Change> changes, Deadline deadline) {
        return rounds.runAll(changes, writer.applyingMany(), deadline);
    }

    @Override
    public List<ItemResult<Cell>> createAll(List<NewCell> cells, Deadline deadline) {
        return rounds.runAll(cells, cell -> writer.create(cell, deadline), deadline);
    }

    @Override
    public List<ItemResult<Optional<Snapshot>>> snapshotAll(List<Lookup> lookups, Deadline deadline) {
        return rounds.runAll(lookups, lookup -> lookUp(lookup.key(), lookup.marks()), deadline);
    }

    @Override
    public Page<Cell> readableCells(String prefix, Optional<String> cursor, ScanListener listener, Deadline deadline) {
        Scan scan =
                RowKeys.scan(prefix, Cursor.parse(cursor).row, CELLS_PER_PAGE).addFamily(Layout.CELL_FAMILY);
        List<Result> found = rows.scan(scan, deadline);
        List<Cell> cells =
                Damage.readable(found, result -> RowKeys.keyOrRow(result.getRow()), listener, Layout::row).stream()
                        .flatMap(Optional::stream)
                        .map(Row::cell)
                        .toList();
        return new Page<>(cells, Cursor.afterFullScan(scan, found));
    }

    @Override
    public List<ItemResult<Boolean>> mayHaveMarks(List<Cell> cells, Deadline deadline) {
        return rounds.runAll(cells, cell -> Rows.hasMarks(cell.key()), deadline);
    }

    @Override
    public Page<Mark> marks(String key, long epoch, Optional<String> cursor, Deadline deadline) {
        Result page = rows.readMarks(RowKeys.of(key), Cursor.parse(cursor).mark, deadline);
        return new Page<>(List.copyOf(Layout.marks(page, epoch).values()), Cursor.afterFullPage(page));
    }

    @Override
    public boolean remove(String key, long epoch, Deadline deadline) {
        return rounds.run(writer.remove(key, epoch), deadline);
    }

    @Override
    public Reclaimed reclaimWithin(
            String prefix,
            ReclaimScope scope,
            Instant now,
            Optional<String> cursor,
            ScanListener listener,
            Deadline deadline) {
        return new Reclaimer(rows, rounds, scope, listener).step(prefix, now, Cursor.parse(cursor), deadline);
    }

    @Override
    public void close() {
        connector.close();
    }
}
