package io.counters.spi;

import java.util.function.Consumer;

/**
 * What the library gives a scan as its {@code onDamaged}. Clean-up paces itself by the records that it reads, so it also
 * wants to hear of those that a step reads and does not return. A step of {@link Store#reclaimWithin} that says nothing
 * is taken to have read 2,000.
 */
public interface ScanListener extends Consumer<DamagedRecord> {
    /** Adds to the number of records that the step has read and does not return. */
    void read(int records);

    /** Calls {@link #read}, if the scan's {@code onDamaged} is such a listener. */
    static void tell(Consumer<DamagedRecord> onDamaged, int records) {
        if (onDamaged instanceof ScanListener listener) {
            listener.read(records);
        }
    }
}
