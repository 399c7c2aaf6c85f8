package io.counters.spi;

import java.util.List;
import java.util.Optional;

/**
 * Part of a listing.
 *
 * @param <T> what is listed
 * @param items this page's items; there may be none though more follow
 * @param next the cursor of the next page, which only the store understands, or empty at the end
 */
public record Page<T>(List<T> items, Optional<String> next) {}
