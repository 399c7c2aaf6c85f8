package io.counters;

/** What a client's latest requests showed of its store. */
public enum ConnectionState {
    /** No request has been answered yet. */
    CONNECTING,
    /** The store answers. */
    CONNECTED,
    /** Requests fail or go unanswered. The client keeps trying, and recovers by itself. */
    DISCONNECTED,
    /** The client is closed. */
    CLOSED
}
