package io.counters.core.copy;

import io.counters.spi.Cell;

/** One of a counter's cells, and its counterpart on the other side. */
record Link(CounterKey owner, Cell from, Cell to) {
    Link reversed() {
        return new Link(owner, to, from);
    }
}
