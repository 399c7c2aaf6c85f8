package io.counters.bench.load;

import java.util.concurrent.Callable;

/**
 * One way to count.
 *
 * @param name unique within a comparison, in letters and hyphens
 * @param connect opens a separate client at each call
 */
public record Contender(String name, Callable<Client> connect) {}
