package io.counters.spi;

/** Hears, on the calling thread, of the records that one step of a scan reads and does not return. */
@FunctionalInterface
public interface ScanListener {
    /** Takes a record that cannot be read. The scan carries on, unless this throws. */
    void damaged(DamagedRecord record);

    /**
     * Adds to the number of sound records that the step has read and does not return, by which clean-up paces itself.
     * A step of {@link Store#reclaimWithin} that says nothing is taken to have read 2,000.
     */
    default void read(int records) {}
}
