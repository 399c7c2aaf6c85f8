/**
 * What the SQLite and PostgreSQL backends share: the connections, the decoding, the paging, removal and clean-up. Each
 * adds its statements, the atomic step and the meaning of its driver's failures.
 *
 * <p><b>This package is no API.</b> It is public only for those two backends, and may change in any release. It is
 * exported to all modules because their public stores extend {@link io.counters.jdbc.JdbcStore}.
 */
@NullMarked
package io.counters.jdbc;

import org.jspecify.annotations.NullMarked;
