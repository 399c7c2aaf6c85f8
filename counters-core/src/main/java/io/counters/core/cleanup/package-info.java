/** Removes what has expired or was left behind: at once in a sweep, and little by little in the background. */
@NullMarked
package io.counters.core.cleanup;

import org.jspecify.annotations.NullMarked;
