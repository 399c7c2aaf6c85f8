package io.counters.tck;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.core.MemoryStore;
import io.counters.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CrawlTest {
    @Test
    void aCrawlOfTwoThousandPagesEndsExactlyAtItsLastPageWhateverTheSeed() {
        LongStream.range(0, 200).parallel().forEach(seed -> {
            MemoryStore store = new MemoryStore();
            try (Counters coordinator = client(store);
                    Counters one = client(store);
                    Counters two = client(store)) {
                new Crawl(2_000, seed).run(coordinator, List.of(one, two));
            }
        });
    }

    private static Counters client(Store store) {
        return DistributedCounters.builder()
                .store(store)
                .timeout(Subject.PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .build();
    }
}
