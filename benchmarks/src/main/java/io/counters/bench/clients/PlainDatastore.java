package io.counters.bench.clients;

import com.google.cloud.NoCredentials;
import com.google.cloud.ServiceOptions;
import com.google.cloud.datastore.Datastore;
import com.google.cloud.datastore.DatastoreException;
import com.google.cloud.datastore.DatastoreOptions;
import com.google.cloud.datastore.Entity;
import com.google.cloud.datastore.Key;
import com.google.cloud.datastore.LongValue;
import com.google.cloud.datastore.Transaction;
import com.google.cloud.http.HttpTransportOptions;
import com.google.common.collect.Lists;
import com.google.rpc.Code;
import io.counters.bench.load.Client;
import io.counters.spi.StoreUri;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** A read-write transaction, tried again after a random pause whose limit doubles from 20 ms to 640 ms. */
final class PlainDatastore implements Client {
    private static final String VALUE = "value";
    private static final int BATCH = 500;

    private final Datastore datastore;

    PlainDatastore(StoreUri uri) {
        // Host, project and credentials are all given, because defaults may ask the metadata server.
        datastore = DatastoreOptions.newBuilder()
                .setProjectId(uri.authority())
                .setHost("http://" + uri.option("emulator").orElseThrow())
                .setCredentials(NoCredentials.getInstance())
                .setTransportOptions(HttpTransportOptions.newBuilder().build())
                .setRetrySettings(ServiceOptions.getNoRetrySettings())
                .build()
                .getService();
    }

    @Override
    public Counter counter(String name) {
        Key key = key(name);
        return new Counter(() -> increment(key), () -> datastore.get(key).getLong(VALUE));
    }

    private long increment(Key key) throws InterruptedException {
        for (int losses = 1; ; losses++) {
            Transaction transaction = datastore.newTransaction();
            try {
                long next = transaction.get(key).getLong(VALUE) + 1;
                transaction.put(entity(key, next));
                transaction.commit();
                return next;
            } catch (DatastoreException e) {
                if (e.getCode() != Code.ABORTED_VALUE) {
                    throw e;
                }
            }
            Thread.sleep(ThreadLocalRandom.current().nextLong(10L << Math.min(losses, 6)));
        }
    }

    @Override
    public void create(List<String> names) {
        for (List<String> batch : Lists.partition(names, BATCH)) {
            datastore.put(batch.stream().map(name -> entity(key(name), 1)).toArray(Entity[]::new));
        }
    }

    @Override
    public long total(List<String> names) {
        return Lists.partition(names, BATCH).stream()
                .flatMap(batch -> datastore.fetch(batch.stream().map(this::key).toList()).stream())
                .mapToLong(entity -> entity.getLong(VALUE))
                .sum();
    }

    @Override
    public void plainWrite(String name) {
        create(List.of(name));
    }

    private Key key(String name) {
        return datastore.newKeyFactory().setKind("Plain").newKey(name);
    }

    private static Entity entity(Key key, long value) {
        return Entity.newBuilder(key)
                .set(
                        VALUE,
                        LongValue.newBuilder(value).setExcludeFromIndexes(true).build())
                .build();
    }

    /** The HTTP transport has no connections of its own: it uses the JVM's. */
    @Override
    public void close() {}
}
