package io.counters.bench.load;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** One contender's counters in one shape, and the count of what it has acknowledged. */
final class Workload {
    /** Every thread starts at once, which steady load does not do, so a round's beginning is not measured. */
    private static final double RAMP = 0.2;

    private static final int UNDER_WAY = 2_000;

    private final String name;
    private final Shape shape;
    private final Client reader;
    private final List<String> names;
    private final List<List<Client.Counter>> countersByClient;
    private final LongAdder acknowledged = new LongAdder();

    /** Creates the counters. */
    Workload(String name, Shape shape, List<Client> clients, Pace pace) throws Exception {
        this.name = name;
        this.shape = shape;
        reader = clients.get(0).forShape(shape);
        names = IntStream.range(0, pace.scaled(shape.counters))
                .mapToObj(i -> name + "-" + i)
                .toList();
        reader.create(names);
        acknowledged.add(names.size());
        countersByClient = clients.stream()
                .limit(shape.clients)
                .map(client -> client.forShape(shape))
                .map(client -> names.stream().map(client::counter).toList())
                .toList();
    }

    /** The rate counts the calls that end in time. The percentile also has those that were under way at the end. */
    Score round(double seconds) throws Exception {
        List<Client.Counter> counters = countersByClient.get(0);
        return shape == Shape.SPREAD_ASYNC && counters.get(0).incrementAsync().isPresent()
                ? asyncRound(counters, seconds)
                : blockingRound(seconds);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private Score asyncRound(List<Client.Counter> counters, double seconds) throws Exception {
        var room = new Semaphore(UNDER_WAY);
        var nanos = new ConcurrentHistogram(2);
        var inTime = new LongAdder();
        Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
        long began = System.nanoTime();
        long from = began + (long) (seconds * RAMP * 1e9);
        long until = began + (long) (seconds * 1e9);
        while (System.nanoTime() < until) {
            room.acquire();
            long before = System.nanoTime();
            pick(counters).incrementAsync().orElseThrow().get().whenComplete((value, failure) -> {
                long now = System.nanoTime();
                if (failure != null) {
                    failures.add(failure);
                } else if (now >= from) {
                    nanos.recordValue(now - before);
                    inTime.add(now < until ? 1 : 0);
                }
                room.release();
            });
            acknowledged.increment();
        }
        room.acquire(UNDER_WAY);
        if (!failures.isEmpty()) {
            throw new ExecutionException(failures.remove());
        }
        return Score.of(new long[] {inTime.sum()}, nanos, seconds * (1 - RAMP));
    }

    private Score blockingRound(double seconds) throws Exception {
        int threads = shape.clients * shape.threads;
        var began = new AtomicLong();
        var start = new CyclicBarrier(threads, () -> began.set(System.nanoTime()));
        long[] callsByClient = new long[shape.clients];
        var allNanos = new Histogram(2);
        Parallel.forEach(threads, threads, thread -> {
            int client = thread % shape.clients;
            List<Client.Counter> counters = countersByClient.get(client);
            var nanos = new Histogram(2);
            start.await();
            long from = began.get() + (long) (seconds * RAMP * 1e9);
            long until = began.get() + (long) (seconds * 1e9);
            long calls = 0;
            long inTime = 0;
            for (long now = System.nanoTime(); now < until; calls++) {
                long before = now;
                pick(counters).increment().call();
                now = System.nanoTime();
                if (now >= from) {
                    nanos.recordValue(now - before);
                    inTime += now < until ? 1 : 0;
                }
            }
            acknowledged.add(calls);
            synchronized (allNanos) {
                allNanos.add(nanos);
                callsByClient[client] += inTime;
            }
        });
        return Score.of(callsByClient, allNanos, seconds * (1 - RAMP));
    }

    private static Client.Counter pick(List<Client.Counter> counters) {
        return counters.get(ThreadLocalRandom.current().nextInt(counters.size()));
    }

    void checkTotal() throws Exception {
        reader.checkTotal("the total of " + name, names, acknowledged.sum());
    }
}
