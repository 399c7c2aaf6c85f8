package io.counters.upgrade;

import java.util.concurrent.CompletableFuture;

/** One client in one of the two processes. */
record Client(WorkerProcess process, Place place, String site) {
    CompletableFuture<String> send(Request request, String name, Object argument) {
        return process.send(place, site, request, name, argument);
    }

    String call(Request request, String name, Object argument) {
        return send(request, name, argument).join();
    }

    String call(Request request, String name) {
        return call(request, name, "");
    }

    long sweep() {
        return Long.parseLong(call(Request.SWEEP, ""));
    }
}
