/** The store behind {@code hbase://} URIs. */
@NullMarked
package io.counters.hbase;

import org.jspecify.annotations.NullMarked;
