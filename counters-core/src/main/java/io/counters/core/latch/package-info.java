/**
 * Latches: one cell for a latch of one site, a head with shards for a sharded one, and a head with cells for each site
 * for one that spans several.
 */
@NullMarked
package io.counters.core.latch;

import org.jspecify.annotations.NullMarked;
