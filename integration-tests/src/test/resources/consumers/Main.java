package example;

import io.counters.*;
import io.counters.core.DistributedCounters;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

public class Main {
    public static void main(String[] arguments) throws Exception {
        Counters client = DistributedCounters.open();
        tour(client);
        readme(client);
    }

    /** Closes the client. */
    static void readme(Counters client) throws Exception {
        // README
    }

    /** Reaches what the README's example does not: batches, the cache, watches, scans and removals. */
    static void tour(Counters counters) throws Exception {
        counters.onConnectionState(state -> {});
        var total = counters.atomicLong("total");
        CompletableFuture.allOf(IntStream.range(0, 100)
                        .mapToObj(i -> total.addAsync(1, "key-" + i % 50))
                        .toArray(CompletableFuture[]::new))
                .get();

        var likes = counters.shardedCounter("likes");
        likes.add(7);
        likes.cachedSum();

        var latch = counters.createCountDownLatch("tour", 1);
        CompletableFuture<Void> opened = latch.awaitAsync();
        latch.countDown("task");
        opened.get();
        counters.admin().deleteLatch("tour");
        counters.admin().sweep();

        List<String> names = counters.admin().list(CounterKind.ATOMIC_LONG, "").toList();
        System.out.println("tour: " + total.get() + " " + likes.cachedSum() + " " + names);
    }
}
