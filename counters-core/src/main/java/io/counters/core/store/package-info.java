/** Requests to the store: keys, retries, reads and removal. */
@NullMarked
package io.counters.core.store;

import org.jspecify.annotations.NullMarked;
