package io.counters.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;
import org.testcontainers.containers.wait.strategy.Wait;

/** A real etcd cluster. With TLS on, its URIs carry the certificates; never a password. */
public final class EtcdCluster extends Server {
    private static final String IMAGE = "gcr.io/etcd-development/etcd:v3.5.21";
    private static final String READY = "ready to serve client requests";

    private final Builder settings;
    private final List<Integer> peerPorts;
    private final List<Integer> metricsPorts;
    private final List<String> etcdctlFlags = new ArrayList<>();
    private @Nullable Certificates certificates;

    private EtcdCluster(Builder settings) {
        super("etcd", settings.members);
        this.settings = settings;
        peerPorts = reservePorts(settings.members);
        metricsPorts = reservePorts(settings.members);
    }

    /** Starts one member: {@code etcd} from the PATH, else in Docker, else aborts the test. */
    public static EtcdCluster start() {
        return builder().start();
    }

    /** Begins with one member and no TLS. */
    public static Builder builder() {
        return new Builder();
    }

    /** The settings of a cluster. */
    public static final class Builder {
        private final List<String> flags = new ArrayList<>();
        private int members = 1;
        private boolean tls;

        private Builder() {}

        /** Sets the number of members. */
        public Builder members(int members) {
            this.members = members;
            return this;
        }

        /** Adds flags to each member, such as {@code --quota-backend-bytes=1048576}. */
        public Builder flags(String... flags) {
            this.flags.addAll(List.of(flags));
            return this;
        }

        /** Serves clients over TLS only, and demands a certificate of them. */
        public Builder tls() {
            tls = true;
            return this;
        }

        /** Starts the cluster and waits until it has a leader. */
        public EtcdCluster start() {
            return Server.start(() -> new EtcdCluster(this));
        }
    }

    /** Returns the files that a client of a cluster with {@link Builder#tls} needs. */
    public Certificates certificates() {
        if (certificates == null) {
            throw new IllegalStateException("This cluster was started without tls()");
        }
        return certificates;
    }

    /** Returns the living member that leads, if one does. No member may be frozen. */
    public OptionalInt leader() {
        return living().filter(member -> metric(member, "etcd_server_is_leader") == 1)
                .findFirst();
    }

    /** Returns the number of watches that are open on the living members. */
    public int watchers() {
        return living().map(m -> (int) metric(m, "etcd_debugging_mvcc_watcher_total"))
                .sum();
    }

    /** Returns {@code HOST:PORT} where the first member serves only its metrics, in plain HTTP. */
    public String metricsAddress() {
        return Loopback.address(metricsPorts.get(0));
    }

    /** Sums a member's samples that have this name and every label given, as {@code key="value"}. */
    public double metric(int member, String name, String... labels) {
        try (Socket socket = Loopback.connect(metricsPorts.get(member))) {
            socket.getOutputStream().write("GET /metrics HTTP/1.0\r\n\r\n".getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                    .filter(line -> Stream.of(labels).allMatch(line::contains))
                    .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
                    .reduce(Double::sum)
                    .orElseThrow(() -> new IllegalArgumentException("etcd has no such metric: " + name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Discards all history before the current revision. */
    public void compact() {
        String fields = etcdctl("get", "any", "--write-out=fields");
        String revision = fields.replaceAll("(?s).*?\"Revision\" : (\\d+).*", "$1");
        try {
            etcdctl("compact", "--physical", revision);
        } catch (IllegalStateException e) {
            // etcd refuses if nothing was written since the last time.
            if (!String.valueOf(e.getMessage()).contains("required revision has been compacted")) {
                throw e;
            }
        }
    }

    /** Makes a full store writable again: compacts, defragments and disarms the alarm. */
    public void reclaimSpace() {
        compact();
        etcdctl("defrag");
        etcdctl("alarm", "disarm");
    }

    /** Starts a learner beside a cluster without TLS, and returns its address. The cluster cannot restart after it. */
    public String addLearner() {
        int node = controllable().size();
        List<String> addresses = reservePorts(2).stream().map(Loopback::address).toList();
        String client = "http://" + addresses.get(0);
        String peer = "http://" + addresses.get(1);
        etcdctl("member", "add", "learner", "--learner", "--peer-urls=" + peer);
        spawn(
                "etcd-learner",
                List.of(
                        "etcd",
                        "--name=learner",
                        "--data-dir=learner",
                        "--listen-client-urls=" + client,
                        "--advertise-client-urls=" + client,
                        "--listen-peer-urls=" + peer,
                        "--initial-advertise-peer-urls=" + peer,
                        "--initial-cluster=" + peers() + ",learner=" + peer,
                        "--initial-cluster-state=existing"));
        awaitLog(node, READY);
        return addresses.get(0);
    }

    /** Restarts every member on its data with another quota. */
    public void restartWithQuota(long bytes) {
        kill();
        settings.flags("--quota-backend-bytes=" + bytes);
        processes.clear();
        members().forEach(member -> spawn("etcd-" + member, command(member)));
        members().forEach(this::awaitReady);
    }

    /** Creates the user {@code root} with this password, and switches authentication on. */
    public void enableAuth(String password) {
        etcdctl("user", "add", "root:" + password);
        etcdctl("user", "grant-role", "root", "root");
        etcdctl("auth", "enable");
        etcdctlFlags.add("--user=root:" + password);
    }

    /** Runs {@code etcdctl} against the living members, and returns what it printed. */
    public String etcdctl(String... arguments) {
        var command = new ArrayList<>(List.of(Programs.require("etcdctl", "etcd-client")));
        command.add(living().mapToObj(this::url).collect(Collectors.joining(",", "--endpoints=", "")));
        command.addAll(List.of("--dial-timeout=60s", "--command-timeout=60s"));
        command.addAll(etcdctlFlags);
        command.addAll(List.of(arguments));
        return Programs.run(folder, command);
    }

    @Override
    void launch() {
        if (Programs.find("etcd").isEmpty()) {
            launchContainer();
            return;
        }
        if (settings.tls) {
            certificates = Certificates.generate(folder);
            etcdctlFlags.addAll(List.of("--cacert=ca.pem", "--cert=client.pem", "--key=client.key"));
        }
        members().forEach(member -> spawn("etcd-" + member, command(member)));
    }

    private void launchContainer() {
        String missing = Programs.missing("etcd", "Debian's etcd-server");
        if (settings.members > 1 || settings.tls) {
            throw new TestAbortedException(missing);
        }
        spawn(Docker.container(missing, IMAGE, List.of(port(), metricsPorts.get(0)))
                .withCommand(command(0).stream()
                        .map(flag -> flag.replaceAll("(?<f>--listen.*)" + Loopback.HOST, "${f}0.0.0.0"))
                        .toArray(String[]::new))
                .waitingFor(Wait.forLogMessage(".*" + READY + ".*", 1)));
    }

    private List<String> command(int member) {
        var command = new ArrayList<>(List.of("etcd", "--name=m" + member, "--data-dir=m" + member));
        command.add("--listen-client-urls=" + url(member));
        command.add("--advertise-client-urls=" + url(member));
        command.add("--listen-peer-urls=" + peerUrl(member));
        command.add("--initial-advertise-peer-urls=" + peerUrl(member));
        command.add("--listen-metrics-urls=http://" + Loopback.address(metricsPorts.get(member)));
        command.add("--initial-cluster=" + peers());
        command.add("--initial-cluster-token=" + folder.getFileName());
        if (settings.tls) {
            command.addAll(List.of("--cert-file=server.pem", "--key-file=server.key"));
            command.addAll(List.of("--trusted-ca-file=ca.pem", "--client-cert-auth"));
        }
        command.addAll(settings.flags);
        return command;
    }

    @Override
    void awaitReady(int member) {
        ChildProcess process = processes.get(member);
        process.await(() -> process.log().contains(READY) && metric(member, "etcd_server_has_leader") == 1);
    }

    @Override
    String uriAt(String addresses) {
        String uri = "etcd://" + addresses;
        return certificates == null
                ? uri
                : "%s?tls=true&tls-ca=%s&tls-cert=%s&tls-key=%s"
                        .formatted(uri, certificates.ca(), certificates.clientCertificate(), certificates.clientKey());
    }

    private IntStream members() {
        return IntStream.range(0, peerPorts.size());
    }

    private IntStream living() {
        return members()
                .filter(member -> processes.isEmpty() || processes.get(member).isAlive());
    }

    private String url(int member) {
        return (settings.tls ? "https://" : "http://") + Loopback.address(ports().get(member));
    }

    private String peers() {
        return members().mapToObj(m -> "m" + m + "=" + peerUrl(m)).collect(Collectors.joining(","));
    }

    private String peerUrl(int member) {
        return "http://" + Loopback.address(peerPorts.get(member));
    }
}
