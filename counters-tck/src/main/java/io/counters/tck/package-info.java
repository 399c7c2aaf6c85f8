/**
 * Test support. A backend extends {@link io.counters.tck.StoreConformance}. An application tests its own error
 * handling with {@link io.counters.tck.FaultyStore} and {@link io.counters.tck.SettableClock}, which need no test
 * framework.
 */
@NullMarked
package io.counters.tck;

import org.jspecify.annotations.NullMarked;
