package io.counters.etcd;

import io.etcd.jetcd.Client;
import io.etcd.jetcd.KV;
import io.etcd.jetcd.Watch;

/**
 * A client and its services, taken once. Asked again after it is closed, jetcd would make new ones, with threads that
 * nothing ends.
 */
record Services(Client client, KV kv, Watch watch) {
    /** Also builds the client's channel, which is otherwise left to the first caller. */
    static Services of(Client client) {
        return new Services(client, client.getKVClient(), client.getWatchClient());
    }
}
