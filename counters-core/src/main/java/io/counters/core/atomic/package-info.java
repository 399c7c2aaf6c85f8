/** Atomic longs, and the id sequences that are built the same way. */
@NullMarked
package io.counters.core.atomic;

import org.jspecify.annotations.NullMarked;
