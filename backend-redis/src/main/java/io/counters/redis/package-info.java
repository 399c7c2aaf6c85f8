/** Keeps counters and latches in Redis or Valkey. It uses only what Jedis has in every version from 5.2 to 8. */
@NullMarked
package io.counters.redis;

import org.jspecify.annotations.NullMarked;
