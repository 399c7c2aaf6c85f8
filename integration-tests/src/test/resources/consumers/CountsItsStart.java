package example;

import io.counters.Counters;
import org.springframework.stereotype.Component;

/** Spring creates it before Flyway, which refuses a schema that already has tables. */
@Component
public class CountsItsStart {
    CountsItsStart(Counters counters) {
        counters.shardedCounter("starts").increment();
    }
}
