package io.counters.bench.parts;

import static io.counters.bench.parts.SlowRecords.WRITE_NANOS;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.core.MemoryStore;
import org.junit.jupiter.api.Test;

class SlowRecordsTest {
    @Test
    void writesQueueOnlyBehindThoseToTheSameRecordAndIdleTimeIsNotSavedUp() {
        var records = new SlowRecords(new MemoryStore());

        assertThat(records.book("a", 0)).isEqualTo(WRITE_NANOS);
        assertThat(records.book("a", 1)).isEqualTo(2 * WRITE_NANOS);
        assertThat(records.book("b", 1)).isEqualTo(WRITE_NANOS + 1);
        assertThat(records.book("a", 10 * WRITE_NANOS)).isEqualTo(11 * WRITE_NANOS);
    }
}
