package io.counters.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** One real ZooKeeper server from this class path, in a JVM of its own. It syncs its log before it answers. */
public final class ZooKeeper extends Server {
    private ZooKeeper() {
        super("zookeeper", 1);
    }

    public static ZooKeeper start() {
        return start(ZooKeeper::new);
    }

    @Override
    void launch() throws IOException {
        Files.write(
                folder.resolve("zoo.cfg"),
                List.of(
                        "dataDir=" + folder.resolve("data"),
                        "clientPortAddress=" + Loopback.HOST,
                        "clientPort=" + port(),
                        "admin.enableServer=false"));
        List<String> command = Programs.java();
        command.addAll(List.of("-Xmx1g", "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of("org.apache.zookeeper.server.ZooKeeperServerMain", "./zoo.cfg"));
        spawn("zookeeper", command);
    }

    @Override
    void awaitReady(int node) {
        processes.get(node).await(() -> {
            try (var socket = Loopback.connect(port())) {
                socket.getOutputStream().write("srvr".getBytes(UTF_8));
                return new String(socket.getInputStream().readAllBytes(), UTF_8).contains("Mode: standalone");
            }
        });
    }

    @Override
    String uriAt(String addresses) {
        return "zookeeper://" + addresses;
    }
}
