/** The command: it starts each store's server, and a client JVM that runs the parts against it. */
@NullMarked
package io.counters.bench;

import org.jspecify.annotations.NullMarked;
