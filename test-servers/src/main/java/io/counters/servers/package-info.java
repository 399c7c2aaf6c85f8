/**
 * Real servers on free loopback ports, and a proxy that injects faults, for tests and benchmarks.
 *
 * <p>A server that is not installed throws {@link org.opentest4j.TestAbortedException}, so the test
 * shows as skipped, with what to install.
 */
@NullMarked
package io.counters.servers;

import org.jspecify.annotations.NullMarked;
