/** Quotas: one cell each, which is a window or a token bucket for all its life. */
@NullMarked
package io.counters.core.quota;

import org.jspecify.annotations.NullMarked;
