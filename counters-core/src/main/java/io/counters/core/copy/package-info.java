/** Copies a namespace from one client's store to another's, and compares the two. */
@NullMarked
package io.counters.core.copy;

import org.jspecify.annotations.NullMarked;
