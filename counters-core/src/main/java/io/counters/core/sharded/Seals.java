package io.counters.core.sharded;

import io.counters.core.call.Call;
import io.counters.core.write.Engine;
import io.counters.spi.Cell;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Shuts writers out. Other clients trust a remembered head for seconds, so it is the shards that must refuse them. */
record Seals(Engine engine) {
    /** Seals the existing shards of these heads, given by their counters' names, each in its head's term. It blocks. */
    void seal(Call call, Map<String, Head> heads) {
        Map<String, Long> terms = new LinkedHashMap<>();
        heads.forEach((name, head) -> head.shardKeys(engine.keys(), name).forEach(key -> terms.put(key, head.term())));
        Map<String, Cell> existing = engine.cells().read(call, terms.keySet());
        CompletableFuture<?>[] seals = terms.entrySet().stream()
                .filter(shard -> existing.containsKey(shard.getKey()))
                .map(shard -> engine.queues().prepare(call, shard.getKey(), Shard.seal(shard.getValue())))
                .toArray(CompletableFuture<?>[]::new);
        engine.calls().join(call, CompletableFuture.allOf(seals));
    }
}
