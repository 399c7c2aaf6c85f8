/** Counters and latches in etcd: {@code etcd://HOST:PORT[,...]}, or {@link io.counters.etcd.EtcdStore#using}. */
@NullMarked
package io.counters.etcd;

import org.jspecify.annotations.NullMarked;
