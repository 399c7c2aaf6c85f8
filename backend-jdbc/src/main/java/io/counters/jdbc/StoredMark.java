package io.counters.jdbc;

import io.counters.spi.Mark;

/** A mark, with the key and the epoch of its cell. */
public record StoredMark(String key, long epoch, Mark mark) {}
