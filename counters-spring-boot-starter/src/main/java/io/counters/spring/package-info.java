/** Spring Boot's auto-configuration of a {@link io.counters.Counters} bean. */
@NullMarked
package io.counters.spring;

import org.jspecify.annotations.NullMarked;
