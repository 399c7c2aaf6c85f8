/**
 * What backends share, so that each holds only what is peculiar to its store. Begin with
 * {@link io.counters.support.AbstractStore}. Applications have no use for this package.
 */
@NullMarked
package io.counters.support;

import org.jspecify.annotations.NullMarked;
