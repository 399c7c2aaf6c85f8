/** What the driver loads by name. It is no API, and is exported to the driver alone. */
@NullMarked
package io.counters.postgresql.tls;

import org.jspecify.annotations.NullMarked;
