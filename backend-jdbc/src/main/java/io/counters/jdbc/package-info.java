/**
 * The base of a backend that keeps cells and marks in two SQL tables. It has the connections, the decoding, the paging,
 * removal and clean-up. A backend adds its statements, the atomic step and the meaning of its driver's failures.
 */
@NullMarked
package io.counters.jdbc;

import org.jspecify.annotations.NullMarked;
