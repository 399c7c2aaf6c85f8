package io.counters.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.testcontainers.containers.wait.strategy.Wait;

/** One of Google's two emulators of Cloud Datastore. It keeps its data in memory only. */
public final class DatastoreEmulator extends Server {
    /** The project that {@link #uri()} names. */
    public static final String PROJECT = "counters-test";

    private static final String IMAGE = "gcr.io/google.com/cloudsdktool/google-cloud-cli:emulators";
    private static final String READY = "Dev App Server is now running";

    /** The Cloud SDK's component, its jar, and how to start it. */
    private record Kind(String component, String jar, String arguments) {}

    private final Kind kind;

    private DatastoreEmulator(Kind kind) {
        super("datastore", 1);
        this.kind = kind;
    }

    /** Starts the Firestore emulator in Datastore mode, whose transactions take locks. */
    public static DatastoreEmulator pessimistic() {
        var kind = new Kind(
                "cloud-firestore-emulator",
                "cloud-firestore-emulator.jar",
                "com.google.cloud.datastore.emulator.firestore.CloudFirestore start"
                        + " --database-mode=datastore-mode");
        return start(() -> new DatastoreEmulator(kind));
    }

    /** Starts the Datastore emulator, whose transactions conflict at commit. */
    public static DatastoreEmulator optimistic() {
        var kind = new Kind(
                "cloud-datastore-emulator",
                "CloudDatastore.jar",
                "com.google.cloud.datastore.emulator.CloudDatastore start"
                        + " --firestore_in_datastore_mode --testing");
        return start(() -> new DatastoreEmulator(kind));
    }

    @Override
    void launch() throws IOException {
        String jar = "platform/" + kind.component() + "/" + kind.jar();
        Optional<Path> gcloud = Programs.find("gcloud");
        if (gcloud.isPresent()) {
            Path installed = gcloud.get().toRealPath().resolveSibling("../" + jar);
            if (Files.exists(installed)) {
                spawn(kind.component(), command(Programs.java(), installed.toString(), Loopback.HOST));
                return;
            }
        }
        String missing = kind.component() + " is not installed: add it to a Cloud SDK whose gcloud is on the PATH";
        List<String> command = command(List.of("java"), "/google-cloud-sdk/" + jar, "0.0.0.0");
        spawn(Docker.container(missing, IMAGE, ports())
                .withCommand(command.toArray(String[]::new))
                .waitingFor(Wait.forLogMessage(".*" + READY + ".*", 1)));
    }

    private List<String> command(List<String> java, String jar, String host) {
        var command = new ArrayList<>(java);
        command.addAll(List.of("-Xmx2g", "-Duser.language=en", "-cp", jar));
        command.addAll(List.of(kind.arguments().split(" ")));
        command.addAll(List.of("--host=" + host, "--port=" + port()));
        return command;
    }

    @Override
    void awaitReady(int node) {
        awaitLog(node, READY);
    }

    @Override
    String uriAt(String addresses) {
        return "datastore://" + PROJECT + "?emulator=" + addresses;
    }
}
