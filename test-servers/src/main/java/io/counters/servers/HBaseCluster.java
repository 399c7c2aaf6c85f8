package io.counters.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Real HBase in a JVM of its own: ZooKeeper, the master and the region servers, which are killed
 * and frozen together, as node 0. {@link #port()} is ZooKeeper's.
 */
public final class HBaseCluster extends Server {
    private static final String KEY_STORE = "keys.p12";
    private static final String PASSWORD = "throwaway";

    // HBase cannot advertise another port than it binds, but it can advertise another address.
    private static final String HIDDEN_HOST = "127.0.0.2";
    private static final Pattern REGISTERED = Pattern.compile("Registering regionserver=[^,]+,(\\d+),");
    private static final List<String> OPENED_PACKAGES = List.of(
            "java.io",
            "java.lang",
            "java.lang.reflect",
            "java.nio",
            "java.util",
            "java.util.concurrent",
            "jdk.internal.misc",
            "jdk.internal.ref",
            "sun.nio.ch");

    private final Builder settings;

    private HBaseCluster(Builder settings) {
        super("hbase", 1);
        this.settings = settings;
    }

    /** Starts a cluster with one region server. */
    public static HBaseCluster start() {
        return builder().start();
    }

    /** Begins with one region server. */
    public static Builder builder() {
        return new Builder();
    }

    /** The settings of a cluster. */
    public static final class Builder {
        private int regionServers = 1;
        private boolean behindProxy;
        private boolean offeringTls;

        private Builder() {}

        /** Sets the number of region servers. With two, regions can move. */
        public Builder regionServers(int regionServers) {
            this.regionServers = regionServers;
            return this;
        }

        /**
         * Puts {@link Server#proxy()} before the region servers, for every client and for the master.
         * ZooKeeper and the master are still reached directly. Needs 127.0.0.2, which Linux has.
         */
        public Builder behindProxy() {
            behindProxy = true;
            return this;
        }

        /** Lets the master and the region servers take TLS as well as plain text. */
        public Builder offeringTls() {
            offeringTls = true;
            return this;
        }

        /** Starts the cluster and waits until tables can be created. */
        public HBaseCluster start() {
            return Server.start(() -> new HBaseCluster(this));
        }
    }

    /** Returns the key by which another cluster names this one as its replication peer. */
    public String clusterKey() {
        return address() + ":/hbase";
    }

    /** Returns the PEM file with the self-signed certificate of a cluster that offers TLS. */
    public Path certificate() {
        return folder.resolve("server.pem");
    }

    /** Returns {@link #uri()}: behind its own proxy, the cluster has no other way in. */
    @Override
    public String uri(FaultyProxy through) {
        if (!through.equals(proxy())) {
            throw new IllegalArgumentException("HBase can be reached only through its own proxy()");
        }
        return uri();
    }

    @Override
    FaultyProxy newProxy() {
        if (!settings.behindProxy) {
            throw new IllegalStateException("This cluster was started without behindProxy()");
        }
        return new FaultyProxy();
    }

    @Override
    void launch() throws IOException {
        if (settings.offeringTls) {
            keytool("-genkeypair -keyalg RSA -dname CN=localhost -ext san=dns:localhost");
            keytool("-exportcert -rfc -file " + certificate().getFileName());
        }
        Files.writeString(folder.resolve("hbase-site.xml"), siteXml());
        Files.writeString(folder.resolve("log4j.properties"), resource("hbase-log4j.properties"));
        List<String> command = Programs.java();
        OPENED_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        command.add("-Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true");
        command.addAll(List.of("-Xmx1g", "-Djava.net.preferIPv4Stack=true"));
        command.addAll(List.of("-cp", folder + ":" + resource("hbase.classpath").strip()));
        command.addAll(List.of("org.apache.hadoop.hbase.master.HMaster", "start"));
        spawn("hbase", command);
    }

    private void keytool(String arguments) {
        Path keytool = Path.of(System.getProperty("java.home"), "bin", "keytool");
        var command = new ArrayList<>(List.of(keytool.toString(), "-keystore", KEY_STORE, "-storepass", PASSWORD));
        command.addAll(List.of(arguments.split(" ")));
        Programs.run(folder, command);
    }

    private String siteXml() {
        var site = new LinkedHashMap<String, Object>();
        site.put("hbase.tmp.dir", folder.resolve("tmp"));
        site.put("hbase.rootdir", folder.resolve("data").toUri());
        site.put("hbase.unsafe.stream.capability.enforce", false);
        site.put("hbase.wal.provider", "filesystem");
        // The checksumming file system buffers the log's tail, out of the sight of replication.
        site.put("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
        site.put("hbase.zookeeper.quorum", Loopback.HOST);
        site.put("hbase.zookeeper.property.clientPort", port());
        site.put("hbase.zookeeper.property.clientPortAddress", Loopback.HOST);
        // A restart waits this long for the killed servers' sessions to end.
        site.put("zookeeper.session.timeout.localHBaseCluster", 20_000);
        site.put("hbase.localcluster.assign.random.ports", true);
        site.put("hbase.master.hostname", "localhost");
        site.put("hbase.master.ipc.address", Loopback.HOST);
        site.put("hbase.master.info.port", -1);
        site.put("hbase.master.start.timeout.localHBaseCluster", 300_000);
        site.put("hbase.master.init.timeout.localHBaseCluster", 300_000);
        site.put("hbase.master.wait.on.regionservers.mintostart", settings.regionServers);
        site.put("hbase.master.wait.on.regionservers.maxtostart", settings.regionServers);
        site.put("hbase.regionservers", settings.regionServers);
        site.put("hbase.unsafe.regionserver.hostname", "localhost");
        site.put("hbase.regionserver.ipc.address", settings.behindProxy ? HIDDEN_HOST : Loopback.HOST);
        site.put("hbase.regionserver.info.port", -1);
        site.put("replication.source.sleepforretries", 100);
        site.put("replication.source.maxretriesmultiplier", 10);
        if (settings.offeringTls) {
            site.put("hbase.server.netty.tls.enabled", true);
            site.put("hbase.server.netty.tls.client.auth.mode", "NONE");
            site.put("hbase.rpc.tls.keystore.location", folder.resolve(KEY_STORE));
            site.put("hbase.rpc.tls.keystore.password", PASSWORD);
        }
        var xml = new StringBuilder("<configuration>\n");
        site.forEach((name, value) -> xml.append(
                "<property><name>%s</name><value><![CDATA[%s]]></value></property>\n".formatted(name, value)));
        return xml.append("</configuration>\n").toString();
    }

    @Override
    void awaitReady(int node) {
        ChildProcess process = processes.get(node);
        if (settings.behindProxy) {
            process.await(() -> regionServerPorts(process).size() >= settings.regionServers);
            regionServerPorts(process).stream()
                    .filter(port -> !proxy().ports().contains(port))
                    .forEach(port -> proxy().route(port, new InetSocketAddress(HIDDEN_HOST, port)));
        }
        awaitLog(node, "Master has completed initialization");
    }

    private static List<Integer> regionServerPorts(ChildProcess process) {
        return REGISTERED
                .matcher(process.log())
                .results()
                .map(match -> Integer.valueOf(match.group(1)))
                .distinct()
                .toList();
    }

    @Override
    String uriAt(String addresses) {
        return "hbase://" + addresses;
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = HBaseCluster.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new IllegalStateException(name + " is missing: build test-servers with Maven");
            }
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
