package io.counters;

/** How far a latch reaches. */
public enum LatchLevel {
    /** One site. The same name at another site is another latch. */
    DC,
    /** Several sites, each writing only its own records, so that the store may replicate asynchronously. */
    XDC
}
