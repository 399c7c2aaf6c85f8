/** Counters in a SQLite file: durable, and shared by the processes of one machine. */
@NullMarked
package io.counters.sqlite;

import org.jspecify.annotations.NullMarked;
