package io.counters.clusters;

import io.counters.servers.HBaseCluster;
import java.util.List;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@OnLinux
class HBaseFaultRunTest {
    private static final TableName TABLE = TableName.valueOf("counters");

    @AutoClose
    private HBaseCluster hbase;

    @AutoClose
    private AsyncConnection operator;

    @Test
    void countsRightThroughFaults() throws Exception {
        hbase = HBaseCluster.builder().regionServers(2).behindProxy().start();
        connect();
        var network = new Network(hbase.proxy());
        List<Fault> faults = List.of(
                new Fault("region move", 52, this::moveRegion),
                new Fault("kill -9 and restart", 20, this::killAndRestart),
                network.lostReplies(58),
                network.lateReplies(35),
                network.lateRequests(35));
        new FaultRun("hbase", hbase.uri() + "?splits=2", 30, faults).check();
    }

    private void moveRegion(Clients clients) throws InterruptedException {
        AsyncAdmin admin = operator.getAdmin();
        List<RegionInfo> regions = admin.getRegions(TABLE).join();
        RegionInfo region = regions.get(clients.random.nextInt(regions.size()));
        ServerName from = hostOf(region);
        ServerName to = admin.getRegionServers().join().stream()
                .filter(server -> !server.equals(from))
                .findFirst()
                .orElseThrow();
        clients.strike(() -> admin.move(region.getRegionName(), to).join());
        Clients.await("the region to move", () -> to.equals(hostOf(region)));
    }

    private void killAndRestart(Clients clients) throws Exception {
        operator.close();
        clients.strike(hbase::kill);
        clients.expectOutage();
        hbase.restart();
        connect();
    }

    private ServerName hostOf(RegionInfo region) {
        return operator.getRegionLocator(TABLE)
                .getRegionLocation(region.getStartKey(), true)
                .join()
                .getServerName();
    }

    private void connect() {
        var configuration = HBaseConfiguration.create();
        configuration.set(HConstants.ZOOKEEPER_QUORUM, hbase.address());
        operator = ConnectionFactory.createAsyncConnection(configuration).join();
    }
}
