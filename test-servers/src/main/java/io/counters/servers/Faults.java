package io.counters.servers;

import java.time.Duration;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** What a proxy does to traffic at this moment. All its connections ask the same instance. */
final class Faults {
    private Random random = new Random(0);
    private int dropOneIn;
    private @Nullable String dropReplyTo;
    private int dropped;
    private boolean holdingReplies;
    private boolean holdingRequests;
    private int held;
    private volatile Duration delay = Duration.ZERO;
    private volatile Duration perByte = Duration.ZERO;
    private volatile boolean blackHole;

    synchronized void dropOneReplyIn(int n, long seed) {
        dropOneIn = n;
        random = new Random(seed);
    }

    synchronized void dropNextReplyTo(String bytes) {
        dropReplyTo = bytes;
    }

    /** Decides whether the reply to this request, given as one character per byte, is lost. */
    synchronized boolean dooms(String request) {
        if (dropReplyTo != null && request.contains(dropReplyTo)) {
            dropReplyTo = null;
            return true;
        }
        return false;
    }

    synchronized boolean drops(boolean doomed) {
        boolean drop = doomed || (dropOneIn > 0 && random.nextInt(dropOneIn) == 0);
        if (drop) {
            dropped++;
        }
        return drop;
    }

    synchronized int dropped() {
        return dropped;
    }

    synchronized void holdReplies() {
        holdingReplies = true;
    }

    synchronized void holdRequests() {
        holdingRequests = true;
    }

    synchronized void awaitReplyRelease() throws InterruptedException {
        held++;
        while (holdingReplies) {
            wait();
        }
        held--;
    }

    synchronized void awaitRequestRelease() throws InterruptedException {
        held++;
        while (holdingRequests) {
            wait();
        }
        held--;
    }

    synchronized int held() {
        return held;
    }

    void delay(Duration delay) {
        this.delay = delay;
    }

    Duration delay() {
        return delay;
    }

    void trickle(Duration perByte) {
        this.perByte = perByte;
    }

    Duration perByte() {
        return perByte;
    }

    void blackHole() {
        blackHole = true;
    }

    boolean isBlackHole() {
        return blackHole;
    }

    synchronized void clear() {
        dropOneIn = 0;
        dropReplyTo = null;
        holdingReplies = false;
        holdingRequests = false;
        delay = Duration.ZERO;
        perByte = Duration.ZERO;
        blackHole = false;
        notifyAll();
    }
}
