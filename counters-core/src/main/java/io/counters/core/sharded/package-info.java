/** Sharded counters: a head cell that describes the counter, and shard cells that hold its count. */
@NullMarked
package io.counters.core.sharded;

import org.jspecify.annotations.NullMarked;
