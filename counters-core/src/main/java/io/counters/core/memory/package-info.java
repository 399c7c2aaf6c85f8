/** The provider of the {@code memory:} scheme. */
@NullMarked
package io.counters.core.memory;

import org.jspecify.annotations.NullMarked;
