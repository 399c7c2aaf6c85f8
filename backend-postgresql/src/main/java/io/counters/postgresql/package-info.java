/** Counters in PostgreSQL, also within the application's own transactions. */
@NullMarked
package io.counters.postgresql;

import org.jspecify.annotations.NullMarked;
