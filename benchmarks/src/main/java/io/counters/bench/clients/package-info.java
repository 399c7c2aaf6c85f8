/** What is compared: this library, the plain use of each store, and the peers. */
@NullMarked
package io.counters.bench.clients;

import org.jspecify.annotations.NullMarked;
