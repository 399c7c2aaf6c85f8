package io.counters.tck;

import io.counters.Counters;
import io.counters.OutcomeUnknownException;
import io.counters.StoreUnavailableException;
import io.counters.core.DistributedCounters;
import io.counters.spi.Cell;
import io.counters.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** What each test starts with: a namespace and a clock of its own, and clients and threads that end with it. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
abstract class Subject {
    /** The bound on what should happen at all. Only a failing test waits this long. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    /** The bound on what should happen at once. It allows for a busy machine, and is well short of any timeout. */
    static final Duration PROMPTLY = Duration.ofSeconds(10);

    /** The timeout of a client whose calls are meant to time out. */
    static final Duration BRIEF = Duration.ofMillis(400);

    /** The shortest expiry in use: a store's own clean-up follows the real time, and must not get there first. */
    static final Duration HOUR = Duration.ofHours(1);

    final String namespace =
            "tck-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    final SettableClock clock = SettableClock.startingNow();
    final SharedStores stores;

    private final List<FaultyStore> wrappers = new CopyOnWriteArrayList<>();
    private final List<Counters> clients = new CopyOnWriteArrayList<>();
    private final List<Gate> gates = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Subject(SharedStores stores) {
        this.stores = stores;
    }

    @BeforeEach
    final void openStoresOrSkip() {
        stores.get(0);
    }

    @AfterEach
    final void endClientsAndThreads() {
        wrappers.forEach(FaultyStore::heal);
        gates.forEach(Gate::open);
        threads.shutdownNow();
        clients.forEach(Counters::close);
    }

    /** Returns a wrapper for one client. Successive ones alternate between the shared stores. */
    final FaultyStore faultyStore() {
        FaultyStore store = FaultyStore.wrapping(stores.get(wrappers.size()));
        wrappers.add(store);
        return store;
    }

    final Counters client() {
        return client(faultyStore());
    }

    final Counters client(Store store) {
        return client(store, builder -> builder);
    }

    final Counters client(Store store, UnaryOperator<DistributedCounters.Builder> settings) {
        Counters client = settings.apply(DistributedCounters.builder()
                        .store(store)
                        .namespace(namespace)
                        .clock(clock)
                        .timeout(PATIENCE)
                        .pollInterval(Duration.ofMillis(50)))
                .build();
        clients.add(client);
        return client;
    }

    final Counters impatientClient(Store store) {
        return client(store, builder -> builder.timeout(BRIEF));
    }

    final Counters clientAt(String site) {
        return client(faultyStore(), builder -> builder.site(site));
    }

    final List<Counters> clients(int count) {
        return Stream.generate(this::client).limit(count).toList();
    }

    final Gate gate() {
        Gate gate = new Gate();
        gates.add(gate);
        return gate;
    }

    /** Stops the next such request on its way to the store. */
    final Gate gateBefore(FaultyStore store, Predicate<Request> matches) {
        Gate gate = gate();
        store.network().before(matches, gate);
        return gate;
    }

    final <T> Future<T> inBackground(Callable<T> task) {
        return threads.submit(task);
    }

    /** Runs the task on this many threads, released together, and returns their results in order. */
    final <T> List<T> inParallel(int count, IntFunction<T> task) {
        CyclicBarrier start = new CyclicBarrier(count);
        List<Future<T>> futures = IntStream.range(0, count)
                .mapToObj(i -> inBackground(() -> {
                    start.await();
                    return task.apply(i);
                }))
                .toList();
        return resultsOf(futures);
    }

    /** As {@link #inParallel}, with each thread running the task several times. */
    final <T> List<T> inParallel(int count, int times, IntFunction<T> task) {
        return inParallel(
                        count,
                        i -> Stream.generate(() -> task.apply(i)).limit(times).toList())
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    /** Returns every cell of this test's namespace. */
    final List<Cell> storedCells() {
        return new PatientStore(stores.get(0)).cells(namespace + "/");
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .ignoreExceptionsMatching(
                        e -> e instanceof StoreUnavailableException || e instanceof OutcomeUnknownException)
                .untilAsserted(assertion);
    }

    /** Waits for the result, and throws what the task threw. */
    static <T> T resultOf(Future<T> future) {
        try {
            return future.get(3 * PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException cause) {
                throw cause;
            }
            throw new AssertionError(e.getCause());
        } catch (InterruptedException | TimeoutException e) {
            throw new AssertionError("The task did not end", e);
        }
    }

    static <T> List<T> resultsOf(List<? extends Future<T>> futures) {
        return futures.stream().map(future -> resultOf(future)).toList();
    }

    static List<String> numbered(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }

    static List<Long> oneTo(long last) {
        return LongStream.rangeClosed(1, last).boxed().toList();
    }

    static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }
}
