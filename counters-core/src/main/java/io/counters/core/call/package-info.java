/** The life of one call: its deadline, its threads, its meters and how it ends. */
@NullMarked
package io.counters.core.call;

import org.jspecify.annotations.NullMarked;
