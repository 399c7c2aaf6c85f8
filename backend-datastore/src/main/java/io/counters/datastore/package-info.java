/** The store for Google Cloud Datastore: {@code datastore://PROJECT[/DATABASE]}. */
@NullMarked
package io.counters.datastore;

import org.jspecify.annotations.NullMarked;
