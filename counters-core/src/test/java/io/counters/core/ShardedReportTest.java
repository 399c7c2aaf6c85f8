package io.counters.core;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.counters.Counters;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchOptions;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Store;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShardedReportTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void theFailureOfOneShardIsNotHiddenByAnotherThatStopsForIt(int damaged) {
        Store memory = new MemoryStore();
        Store store = (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    String request = Arrays.toString(arguments);
                    if (request.contains("/latch-shard/")) {
                        throw request.matches(".*/latch-shard/\\w+\\." + damaged + "\\..*")
                                ? new StoreRejectedException("this shard is damaged")
                                : new StoreUnavailableException("this shard is out of reach");
                    }
                    return method.getName().equals("batchSize") ? 1 : method.invoke(memory, arguments);
                });
        try (Counters counters =
                new VirtualTime().builder().store(store).noCleanUp().build()) {
            DistributedCountDownLatch latch = counters.createCountDownLatch(
                    "job", 20, LatchOptions.defaults().withShards(2));
            List<String> tasks =
                    IntStream.range(0, 20).mapToObj(i -> "task-" + i).toList();

            assertThatThrownBy(() -> latch.countDownAll(tasks))
                    .isInstanceOf(StoreRejectedException.class)
                    .hasMessageContaining("this shard is damaged");
        }
    }
}
