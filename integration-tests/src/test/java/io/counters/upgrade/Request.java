package io.counters.upgrade;

import io.counters.AtomicLongOptions;
import io.counters.CounterKind;
import io.counters.Counters;
import io.counters.DistributedAtomicLong;
import io.counters.DistributedCountDownLatch;
import io.counters.LatchLevel;
import io.counters.LatchNotFoundException;
import io.counters.LatchOptions;
import io.counters.ShardedCounter;
import io.counters.ShardedCounterOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a client can be asked to do. This also runs on the release's jars, so it may use only their API. */
enum Request {
    ADD,
    ADD_KEYED,
    ADD_MANY_KEYED,
    ADD_WITH_EXPIRING_KEY,
    ADD_TO_EXPIRING,
    ADD_TO_SHORT_LIVED,
    TAKE_KEYED,
    GET,
    SHARDED_ADD,
    SHARDED_ADD_KEYED,
    RESIZE,
    SUM,
    SET_READ_ONLY,
    STATUS,
    NEXT_ID,
    JOIN_LATCH,
    JOIN_EXPIRING_LATCH,
    JOIN_SHORT_LIVED_LATCH,
    JOIN_XDC_LATCH,
    JOIN_SHORT_LIVED_XDC_LATCH,
    JOIN_UP_DOWN_LATCH,
    JOIN_EXPIRING_UP_DOWN_LATCH,
    JOIN_XDC_UP_DOWN_LATCH,
    COUNT_DOWN,
    COUNT_DOWN_TASK,
    COUNT_UP,
    COUNT_UP_TASK,
    GET_COUNT,
    IS_FINISHED,
    FINISHED_TASKS,
    ABORT,
    ABORT_REASON,
    BEGIN_WAIT,
    BEGIN_UP_DOWN_WAIT,
    IS_WAITING,
    END_WAIT,
    LIST_EVERY_KIND,
    SWEEP;

    static final int SHARDS = 8;
    static final int SEATS = 7;
    static final int ID_BLOCK = 2;
    static final Duration LONG_LIFE = Duration.ofHours(1);
    static final Duration SHORT_LIFE = Duration.ofSeconds(1);

    /** Twice this is more than an Aerospike record keeps beside its value. */
    static final int MANY_KEYS = 260;

    static final String DONE = "done";
    static final String GONE = "gone";

    private static final Map<List<Object>, CompletableFuture<Void>> waits = new ConcurrentHashMap<>();

    /** Returns the call's result, {@link #DONE} if it has none, or {@link #GONE} if its latch does not exist. */
    Object run(Counters counters, String name, String argument) {
        try {
            return call(counters, name, argument);
        } catch (RuntimeException e) {
            if (e instanceof LatchNotFoundException || e.getCause() instanceof LatchNotFoundException) {
                return GONE;
            }
            throw e;
        }
    }

    private Object call(Counters counters, String name, String argument) {
        var plain = LatchOptions.defaults();
        var expiring = plain.withExpireAfterWrite(LONG_LIFE);
        var shortLived = plain.withExpireAfterWrite(SHORT_LIFE);
        var xdc = expiring.withLevel(LatchLevel.XDC).withSites(Fleet.EAST, Fleet.WEST);
        var briefKeys = AtomicLongOptions.defaults().withKeyRetention(Duration.ofMillis(100));
        var seats = AtomicLongOptions.defaults().withInitialValue(SEATS).withMinValue(0);
        List<Object> waiter = List.of(counters, name);
        return switch (this) {
            case ADD -> counters.atomicLong(name).increment();
            case ADD_KEYED -> counters.atomicLong(name).add(1, argument);
            case ADD_MANY_KEYED -> addManyKeyed(counters.atomicLong(name), argument);
            case ADD_WITH_EXPIRING_KEY -> counters.atomicLong(name, briefKeys).add(1, argument);
            case ADD_TO_EXPIRING -> expiring(counters, name, LONG_LIFE).add(1, argument);
            case ADD_TO_SHORT_LIVED -> expiring(counters, name, SHORT_LIFE).add(1, argument);
            case TAKE_KEYED ->
                counters.atomicLong(name, seats).tryAdd(-1, argument).isPresent();
            case GET -> counters.atomicLong(name).get();
            case SHARDED_ADD -> done(() -> sharded(counters, name).increment());
            case SHARDED_ADD_KEYED -> sharded(counters, name).add(1, argument);
            case RESIZE -> done(() -> sharded(counters, name).resize(SHARDS));
            case SUM -> sharded(counters, name).sum();
            case SET_READ_ONLY -> done(() -> counters.admin().setReadOnly(name, true));
            case STATUS -> sharded(counters, name).status();
            case NEXT_ID -> counters.idSequence(name, ID_BLOCK).next();
            case JOIN_LATCH -> joinLatch(counters, name, argument, plain);
            case JOIN_EXPIRING_LATCH -> joinLatch(counters, name, argument, expiring);
            case JOIN_SHORT_LIVED_LATCH -> joinLatch(counters, name, argument, shortLived);
            case JOIN_XDC_LATCH -> joinLatch(counters, name, argument, xdc);
            case JOIN_SHORT_LIVED_XDC_LATCH ->
                joinLatch(counters, name, argument, xdc.withExpireAfterWrite(SHORT_LIFE));
            case JOIN_UP_DOWN_LATCH -> done(() -> counters.getOrCreateCountUpDownLatch(name, 0, plain));
            case JOIN_EXPIRING_UP_DOWN_LATCH -> done(() -> counters.getOrCreateCountUpDownLatch(name, 0, expiring));
            case JOIN_XDC_UP_DOWN_LATCH -> done(() -> counters.getOrCreateCountUpDownLatch(name, 0, xdc));
            case COUNT_DOWN -> done(() -> counters.getCountDownLatch(name).countDown());
            case COUNT_DOWN_TASK -> counters.getCountDownLatch(name).countDown(argument);
            case COUNT_UP -> done(() -> counters.getCountUpDownLatch(name).countUp());
            case COUNT_UP_TASK -> counters.getCountUpDownLatch(name).countUp(argument);
            case GET_COUNT -> counters.getCountDownLatch(name).getCount();
            case IS_FINISHED -> counters.getCountDownLatch(name).isFinished(argument);
            case FINISHED_TASKS ->
                counters.getCountDownLatch(name).finishedTasks().sorted().toList();
            case ABORT -> done(() -> counters.getCountDownLatch(name).abort(argument));
            case ABORT_REASON ->
                counters.admin().describeLatch(name).abortReason().orElse("");
            case BEGIN_WAIT -> beginWait(waiter, counters.getCountDownLatch(name));
            case BEGIN_UP_DOWN_WAIT -> beginWait(waiter, counters.getCountUpDownLatch(name));
            case IS_WAITING -> !waits.get(waiter).isDone();
            case END_WAIT -> done(() -> waits.remove(waiter).join());
            case LIST_EVERY_KIND ->
                Stream.of(CounterKind.values())
                        .flatMap(kind -> counters.admin().list(kind, name))
                        .toList();
            case SWEEP -> counters.admin().sweep();
        };
    }

    /** Returns each key's result. */
    private static List<Long> addManyKeyed(DistributedAtomicLong counter, String suffix) {
        List<CompletableFuture<Long>> results = IntStream.range(0, MANY_KEYS)
                .mapToObj(key -> counter.addAsync(1, key + suffix))
                .toList();
        return results.stream().map(CompletableFuture::join).toList();
    }

    private static DistributedAtomicLong expiring(Counters counters, String name, Duration life) {
        return counters.atomicLong(name, AtomicLongOptions.defaults().withExpireAfterCreate(life));
    }

    private static ShardedCounter sharded(Counters counters, String name) {
        return counters.shardedCounter(name, ShardedCounterOptions.defaults().withMaxShards(SHARDS));
    }

    private static String joinLatch(Counters counters, String name, String count, LatchOptions options) {
        return done(() -> counters.getOrCreateCountDownLatch(name, Long.parseLong(count), options));
    }

    /** Whether the wait fails at once or later, it is its end that says so. */
    private static String beginWait(List<Object> waiter, DistributedCountDownLatch latch) {
        waits.put(waiter, CompletableFuture.completedFuture(latch).thenCompose(DistributedCountDownLatch::awaitAsync));
        return DONE;
    }

    private static String done(Runnable call) {
        call.run();
        return DONE;
    }
}
