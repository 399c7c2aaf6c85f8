/** Stock, whose holds end once and lapse with no background job. */
@NullMarked
package io.counters.core.stock;

import org.jspecify.annotations.NullMarked;
