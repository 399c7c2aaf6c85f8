package io.counters.core.copy;

/** What the two sides of a copy have under one key. */
record Pair(CounterKey key, Found source, Found target) {
    Pair swapped() {
        return new Pair(key, target, source);
    }
}
