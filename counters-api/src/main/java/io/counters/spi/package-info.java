/**
 * What a backend implements: a {@link io.counters.spi.Store} of {@link io.counters.spi.Cell cells}, and the
 * {@link io.counters.spi.StoreProvider} that opens it. Every algorithm lives above this layer. All times are whole
 * milliseconds, and come from the client's clock by way of the arguments.
 */
@NullMarked
package io.counters.spi;

import org.jspecify.annotations.NullMarked;
