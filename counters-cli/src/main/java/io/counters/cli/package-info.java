/** The {@code counters} command. Its interface is the command line; none of these classes is an API. */
@NullMarked
package io.counters.cli;

import org.jspecify.annotations.NullMarked;
