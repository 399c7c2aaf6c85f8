package io.counters.bench.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.bench.load.Client;
import io.counters.spi.StoreUri;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.KV;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.PutOption;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Reads, compares and swaps on the key's revision, and after the nth loss sleeps a random 0 to n × 100 ms. */
final class PlainEtcd implements Client {
    private final io.etcd.jetcd.Client client;
    private final KV kv;

    PlainEtcd(StoreUri uri) {
        client = io.etcd.jetcd.Client.builder()
                .endpoints("http://" + uri.authority())
                .build();
        kv = client.getKVClient();
    }

    @Override
    public Counter counter(String name) {
        ByteSequence key = bytes(name);
        return new Counter(() -> increment(key), () -> value(read(key)));
    }

    private long increment(ByteSequence key) throws Exception {
        for (int losses = 1; ; losses++) {
            Optional<KeyValue> found = read(key);
            long next = value(found) + 1;
            long revision = found.map(KeyValue::getModRevision).orElse(0L);
            if (kv.txn()
                    .If(new Cmp(key, Cmp.Op.EQUAL, CmpTarget.modRevision(revision)))
                    .Then(Op.put(key, bytes(Long.toString(next)), PutOption.DEFAULT))
                    .commit()
                    .get()
                    .isSucceeded()) {
                return next;
            }
            Thread.sleep(ThreadLocalRandom.current().nextLong(losses * 100L + 1));
        }
    }

    @Override
    public void plainWrite(String name) throws Exception {
        kv.put(bytes(name), bytes("1")).get();
    }

    private Optional<KeyValue> read(ByteSequence key) throws Exception {
        return kv.get(key).get().getKvs().stream().findFirst();
    }

    private static long value(Optional<KeyValue> found) {
        return found.map(pair -> Long.parseLong(pair.getValue().toString(UTF_8)))
                .orElse(0L);
    }

    private static ByteSequence bytes(String text) {
        return ByteSequence.from(text, UTF_8);
    }

    @Override
    public void close() {
        client.close();
    }
}
