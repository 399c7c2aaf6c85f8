/** One benchmark a class, each with its targets. */
@NullMarked
package io.counters.bench.parts;

import org.jspecify.annotations.NullMarked;
