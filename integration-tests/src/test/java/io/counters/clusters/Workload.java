package io.counters.clusters;

import static io.counters.history.Action.ADD;
import static io.counters.history.Action.AWAIT;
import static io.counters.history.Action.COMPARE_AND_SET;
import static io.counters.history.Action.COUNT_DOWN;
import static io.counters.history.Action.CREATE_LATCH;
import static io.counters.history.Action.GET;
import static io.counters.history.Action.GET_COUNT;
import static io.counters.history.Action.SHARDED_ADD;
import static io.counters.history.Action.SUM;

import io.counters.AtomicLongOptions;
import io.counters.Counters;
import io.counters.CountersException;
import io.counters.DistributedAtomicLong;
import io.counters.DistributedCountDownLatch;
import io.counters.history.Ending;
import io.counters.history.Invocation;
import io.counters.history.Journal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The recorded calls of one client. The rising counters and a sharded one last the whole run. Each round has its own
 * latch, and its own bounded counter, on which piled-up unknown outcomes could otherwise explain any value.
 */
final class Workload {
    static final String TICKETS = "tickets";
    private static final String VIEWS = "views";
    private static final List<String> USERS =
            IntStream.range(0, 48).mapToObj(i -> "user-" + i).toList();
    private static final int BURST = 8;
    private static final int SEATS = 3;
    private static final AtomicLongOptions BOUNDS =
            AtomicLongOptions.defaults().withMinValue(0).withMaxValue(SEATS);
    private static final int TASKS = 16;
    private static final int TRIES_UNDER_LOAD = 3;
    private static final long KEY_LIFE = Duration.ofMillis(200).toNanos();
    private static final long RETRY_PAUSE = Duration.ofMillis(100).toNanos();

    private final Counters counters;
    private final Journal journal;

    Workload(Counters counters, Journal journal) {
        this.counters = counters;
        this.journal = journal;
    }

    /** Makes one random call. The last task of the latch is left for {@link #finish}. */
    void step(int round) {
        var random = ThreadLocalRandom.current();
        String key = currentKey();
        switch (random.nextInt(16)) {
            case 0, 1, 2 -> increment();
            case 3 -> repeat(TRIES_UNDER_LOAD, () -> takeTicket(key));
            case 4 -> read();
            case 5, 6 -> moveSeat(seats(round), random.nextBoolean());
            case 7 -> swapSeats(seats(round), random.nextInt(SEATS + 1), random.nextInt(SEATS + 1));
            case 8 -> view(1 + random.nextInt(3));
            case 9 -> repeat(TRIES_UNDER_LOAD, () -> view(key));
            case 10 -> number(Invocation.of(SUM, VIEWS), counters.shardedCounter(VIEWS)::sum);
            case 11, 12 -> report(round, random.nextInt(TASKS - 1));
            case 13 -> burst();
            case 14 -> readAll(someUsers());
            default -> number(Invocation.of(GET_COUNT, job(round)), counters.getCountDownLatch(job(round))::getCount);
        }
    }

    /** Increments several names at once, so that they share requests, and one of them with a key. */
    void burst() {
        long began = System.nanoTime();
        List<Runnable> endings = new ArrayList<>();
        for (String name : someUsers()) {
            String key = endings.isEmpty() ? currentKey() : "";
            int id = journal.begin(Invocation.of(ADD, name, 1).withKey(key));
            DistributedAtomicLong counter = counters.atomicLong(name);
            CompletableFuture<Long> value = key.isEmpty() ? counter.addAsync(1) : counter.addAsync(1, key);
            endings.add(() -> end(id, began, value));
        }
        endings.forEach(Runnable::run);
    }

    private void end(int id, long began, CompletableFuture<Long> value) {
        try {
            journal.end(id, Ending.OK, value.join());
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof CountersException failure)) {
                throw e;
            }
            announce(began, failure);
            journal.end(id, Ending.of(failure), 0);
        }
    }

    /** Records one call as a read of each name. */
    private void readAll(List<String> names) {
        long began = System.nanoTime();
        Map<Integer, String> reads = new LinkedHashMap<>();
        names.forEach(name -> reads.put(journal.begin(Invocation.of(GET, name)), name));
        try {
            Map<String, Long> values = counters.values(names);
            reads.forEach((id, name) -> journal.end(id, Ending.OK, values.getOrDefault(name, 0L)));
        } catch (CountersException e) {
            announce(began, e);
            reads.keySet().forEach(id -> journal.end(id, Ending.of(e), 0));
        }
    }

    void increment() {
        long began = System.nanoTime();
        if (number(Invocation.of(ADD, TICKETS, 1), counters.atomicLong(TICKETS)::increment)) {
            Events.send(began, "wrote");
        }
    }

    void read() {
        long began = System.nanoTime();
        if (number(Invocation.of(GET, TICKETS), counters.atomicLong(TICKETS)::get)) {
            Events.send(began, "read");
        }
    }

    /** Creates or joins the round's latch, and waits on it in the background. */
    CompletableFuture<Void> join(int round) {
        var latch = new AtomicReference<DistributedCountDownLatch>();
        repeat(
                Integer.MAX_VALUE,
                () -> number(Invocation.of(CREATE_LATCH, job(round), TASKS), () -> {
                    latch.set(counters.getOrCreateCountDownLatch(job(round), TASKS));
                    return 0;
                }));
        int id = journal.begin(Invocation.of(AWAIT, job(round)));
        return latch.get().awaitAsync().thenRun(() -> journal.end(id, Ending.OK, 0));
    }

    /** Reports every task of the round's latch. */
    void finish(int round) {
        for (int i = 0; i < TASKS; i++) {
            int task = i;
            repeat(Integer.MAX_VALUE, () -> report(round, task));
        }
    }

    /** Reads what every counter and latch has come to. */
    void audit(int rounds) throws InterruptedException {
        audit(Invocation.of(GET, TICKETS), counters.atomicLong(TICKETS)::get);
        audit(Invocation.of(SUM, VIEWS), counters.shardedCounter(VIEWS)::sum);
        for (String user : USERS) {
            audit(Invocation.of(GET, user), counters.atomicLong(user)::get);
        }
        for (int round = 1; round <= rounds; round++) {
            audit(Invocation.of(GET, seats(round)), counters.atomicLong(seats(round))::get);
            int wait = journal.begin(Invocation.of(AWAIT, job(round)));
            boolean open = counters.getCountDownLatch(job(round)).await(Duration.ofSeconds(30));
            journal.end(wait, open ? Ending.OK : Ending.REFUSED, 0);
        }
    }

    private void audit(Invocation call, LongSupplier read) {
        int id = journal.begin(call);
        journal.end(id, Ending.OK, read.getAsLong());
    }

    private boolean takeTicket(String key) {
        return number(
                Invocation.of(ADD, TICKETS, 1).withKey(key),
                () -> counters.atomicLong(TICKETS).add(1, key));
    }

    private void moveSeat(String name, boolean up) {
        long delta = up ? 1 : -1;
        call(
                Invocation.of(ADD, name, delta).withGuard(up ? SEATS : 0),
                () -> counters.atomicLong(name, BOUNDS).tryAdd(delta));
    }

    private void swapSeats(String name, long expected, long value) {
        call(
                Invocation.of(COMPARE_AND_SET, name, value).withGuard(expected),
                () -> counters.atomicLong(name).compareAndSet(expected, value)
                        ? OptionalLong.of(0)
                        : OptionalLong.empty());
    }

    private void view(long delta) {
        number(Invocation.of(SHARDED_ADD, VIEWS, delta), () -> {
            counters.shardedCounter(VIEWS).add(delta);
            return 0;
        });
    }

    private boolean view(String key) {
        return number(
                Invocation.of(SHARDED_ADD, VIEWS, 1).withKey(key),
                () -> counters.shardedCounter(VIEWS).add(1, key) ? 1 : 0);
    }

    private boolean report(int round, int task) {
        return number(
                Invocation.of(COUNT_DOWN, job(round)).withKey("t" + task),
                () -> counters.getCountDownLatch(job(round)).countDown("t" + task) ? 1 : 0);
    }

    private boolean number(Invocation call, LongSupplier body) {
        return call(call, () -> OptionalLong.of(body.getAsLong()));
    }

    private boolean call(Invocation call, Supplier<OptionalLong> body) {
        long began = System.nanoTime();
        Supplier<OptionalLong> watched = () -> {
            try {
                return body.get();
            } catch (CountersException e) {
                announce(began, e);
                throw e;
            }
        };
        return journal.record(call, watched) == Ending.OK;
    }

    private static void announce(long began, CountersException failure) {
        System.err.println(began + " " + failure);
        Events.send(began, "failed " + failure.getClass().getSimpleName());
    }

    /** Taken from the clock, so that different processes use the same keys. */
    private static String currentKey() {
        return "k" + System.nanoTime() / KEY_LIFE;
    }

    private static List<String> someUsers() {
        return ThreadLocalRandom.current()
                .ints(0, USERS.size())
                .distinct()
                .limit(BURST)
                .mapToObj(USERS::get)
                .toList();
    }

    private static void repeat(int tries, BooleanSupplier answered) {
        for (int tried = 1; !answered.getAsBoolean() && tried < tries; tried++) {
            LockSupport.parkNanos(RETRY_PAUSE);
        }
    }

    private static String seats(int round) {
        return "seats-" + round;
    }

    private static String job(int round) {
        return "job-" + round;
    }
}
