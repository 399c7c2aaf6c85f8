package io.counters.etcd;

import java.util.concurrent.ThreadFactory;

/** Makes named threads that do not keep the JVM alive. */
record Daemons(String name) implements ThreadFactory {
    @Override
    public Thread newThread(Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}
