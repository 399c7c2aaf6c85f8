package io.counters.datastore;

import com.google.cloud.NoCredentials;
import com.google.cloud.ServiceOptions;
import com.google.cloud.datastore.Datastore;
import com.google.cloud.datastore.DatastoreOptions;
import com.google.cloud.http.HttpTransportOptions;
import io.counters.servers.DatastoreEmulator;
import io.counters.servers.SharedServer;
import io.counters.spi.Store;
import io.counters.spi.StoreUri;
import java.util.UUID;
import java.util.function.Supplier;

/** The two emulators, each started once for all test classes and ended with the JVM. */
@SuppressWarnings("ImmutableEnumChecker")
enum Emulator {
    PESSIMISTIC(DatastoreEmulator::pessimistic),
    OPTIMISTIC(DatastoreEmulator::optimistic);

    private final SharedServer<DatastoreEmulator> server;

    Emulator(Supplier<DatastoreEmulator> start) {
        server = SharedServer.of(start);
    }

    DatastoreEmulator server() {
        return server.get();
    }

    /** Returns a client such as an application would have. */
    Datastore client() {
        return options(server().address()).build().getService();
    }

    static DatastoreOptions.Builder options(String address) {
        return DatastoreOptions.newBuilder()
                .setProjectId(DatastoreEmulator.PROJECT)
                .setHost("http://" + address)
                .setCredentials(NoCredentials.getInstance())
                .setTransportOptions(HttpTransportOptions.newBuilder().build())
                .setRetrySettings(ServiceOptions.getNoRetrySettings());
    }

    static Store open(String uri) {
        return new DatastoreProvider().open(StoreUri.parse(uri));
    }

    /** Returns a kind that no other test uses. */
    static String newKind() {
        return "T" + UUID.randomUUID().toString().substring(0, 8);
    }
}
