/** Opens clients: start at {@link io.counters.core.DistributedCounters}. */
@NullMarked
package io.counters.core;

import org.jspecify.annotations.NullMarked;
