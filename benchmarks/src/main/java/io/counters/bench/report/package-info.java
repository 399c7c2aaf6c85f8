/** The results, and the page and the chart that are made from them. */
@NullMarked
package io.counters.bench.report;

import org.jspecify.annotations.NullMarked;
