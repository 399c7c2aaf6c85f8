/** Shares the cached sums of sharded counters between processes, through memcached. */
@NullMarked
package io.counters.memcached;

import org.jspecify.annotations.NullMarked;
