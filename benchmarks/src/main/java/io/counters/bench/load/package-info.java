/** Drives clients from many threads, times them and checks their totals. */
@NullMarked
package io.counters.bench.load;

import org.jspecify.annotations.NullMarked;
