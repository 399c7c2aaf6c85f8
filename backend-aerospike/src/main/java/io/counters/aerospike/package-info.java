/** The {@code aerospike:} store. {@link io.counters.aerospike.AerospikeStore} also takes an application's own client. */
@NullMarked
package io.counters.aerospike;

import org.jspecify.annotations.NullMarked;
