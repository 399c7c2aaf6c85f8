package io.counters.hbase;

import io.counters.StoreRejectedException;
import io.counters.support.Causes;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.VersionInfo;

/** The table: how it is created, and what an existing one and its cluster must be like. */
record Schema(TableName table, int regions, String oldestServer) {
    static final int DEFAULT_REGIONS = 16;

    // Older servers look elsewhere in the request for the condition of a change with several puts, and find none.
    private static final String OLDEST_SERVER = "2.4";

    private static final List<byte[]> FAMILIES = List.of(Layout.CELL_FAMILY, Layout.MARK_FAMILY);

    Schema(TableName table, int regions) {
        this(table, regions, OLDEST_SERVER);
    }

    String location(String addresses) {
        String sorted = Arrays.stream(addresses.toLowerCase(Locale.ROOT).split(","))
                .sorted()
                .collect(Collectors.joining(","));
        return "hbase://" + sorted + "?table=" + table;
    }

    /** Checks the cluster's version, creates the table unless it exists, and checks it. */
    CompletableFuture<Void> ensure(AsyncAdmin admin) {
        // The master's: it does not pass the region servers' versions on to clients.
        return admin.getClusterMetrics(EnumSet.of(ClusterMetrics.Option.HBASE_VERSION))
                .thenAccept(cluster -> checkVersion(cluster.getHBaseVersion()))
                .thenCompose(recent -> ensureTable(admin));
    }

    void checkVersion(String version) {
        // Without a vendor's suffix, which HBase would take for that of a pre-release.
        if (VersionInfo.compareVersion(version.split("-", 2)[0], oldestServer) < 0) {
            throw new StoreRejectedException("the cluster runs HBase " + version
                    + ", which ignores the condition of some writes and would lose counts; upgrade it to HBase "
                    + oldestServer + " or later");
        }
    }

    private CompletableFuture<Void> ensureTable(AsyncAdmin admin) {
        return admin.getDescriptor(table)
                .exceptionallyCompose(e -> Causes.has(e, TableNotFoundException.class)
                        ? create(admin).thenCompose(created -> admin.getDescriptor(table))
                        : CompletableFuture.failedFuture(e))
                .thenAccept(this::check);
    }

    // One request, which the master finishes by itself: a creator that crashes leaves nothing half made.
    private CompletableFuture<Void> create(AsyncAdmin admin) {
        TableDescriptorBuilder builder = TableDescriptorBuilder.newBuilder(table);
        FAMILIES.forEach(family -> builder.setColumnFamily(ColumnFamilyDescriptorBuilder.newBuilder(family)
                .setScope(HConstants.REPLICATION_SCOPE_GLOBAL)
                .build()));
        byte[][] splits = IntStream.range(1, regions)
                .mapToObj(region -> Bytes.toBytes(RowKeys.bucket(region * RowKeys.BUCKETS / regions)))
                .toArray(byte[][]::new);
        return admin.createTable(builder.build(), splits)
                .exceptionallyCompose(e -> Causes.has(e, TableExistsException.class)
                        ? CompletableFuture.completedFuture(null)
                        : CompletableFuture.failedFuture(e));
    }

    void check(TableDescriptor found) {
        for (byte[] name : FAMILIES) {
            ColumnFamilyDescriptor family = found.getColumnFamily(name);
            String subject = "column family '" + Bytes.toString(name) + "'";
            require(family != null, "it has no " + subject);
            require(family.getTimeToLive() == HConstants.FOREVER, subject + " has a TTL, which would drop live data");
            require(!family.isNewVersionBehavior(), subject + " has NEW_VERSION_BEHAVIOR on");
        }
        require(
                found.getColumnFamily(Layout.CELL_FAMILY).getScope()
                        == found.getColumnFamily(Layout.MARK_FAMILY).getScope(),
                "column families 'c' and 'm' differ in REPLICATION_SCOPE");
        require(
                found.getDurability() != Durability.SKIP_WAL && found.getDurability() != Durability.ASYNC_WAL,
                "its DURABILITY is " + found.getDurability() + ", which loses acknowledged writes");
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new StoreRejectedException("the table " + table + " has the wrong schema: " + otherwise
                    + "; alter it, or name a new table with the option table");
        }
    }
}
