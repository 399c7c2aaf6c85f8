package io.counters.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.counters.CounterKind;
import io.counters.Counters;
import io.counters.DistributedCountUpDownLatch;
import io.counters.Stock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names, keys and tasks: exact, kept apart, and refused before any I/O when they are not allowed. */
abstract class NameContract extends Subject {
    private static final List<String> MALFORMED = List.of("", " \t\n", "a\ud83d", "\ude00a");

    NameContract(SharedStores stores) {
        super(stores);
    }

    @Test
    void awkwardNamesAreDistinctCountersAndAreListedExactly() {
        Counters client = client();
        List<String> names = AwkwardText.upTo(500);

        assertThat(inParallel(names.size(), i -> client.atomicLong(names.get(i)).increment()))
                .containsOnly(1L);

        assertThat(client().admin().list(CounterKind.ATOMIC_LONG, "")).containsExactlyInAnyOrderElementsOf(names);
    }

    @Test
    void awkwardKeysAndTasksAreDistinctAndComeBackExactly() {
        Counters client = client();
        List<String> texts = AwkwardText.upTo(256);
        DistributedCountUpDownLatch latch = client.getOrCreateCountUpDownLatch("n");

        assertThat(resultsOf(texts.stream()
                        .map(key -> client.atomicLong("n").addAsync(1, key))
                        .toList()))
                .containsExactlyInAnyOrderElementsOf(oneTo(texts.size()));
        latch.countUpAll(texts);
        assertThat(latch.pendingTasks()).containsExactlyInAnyOrderElementsOf(texts);
        assertThat(resultsOf(texts.stream().map(latch::countDownAsync).toList()))
                .containsOnly(true);
        assertThat(latch.finishedTasks()).containsExactlyInAnyOrderElementsOf(texts);
    }

    @Test
    void eachKindHasItsOwnNamesUpToTheLongest() {
        Counters client = client();
        String name = AwkwardText.ofBytes(500, "%");
        String key = AwkwardText.ofBytes(256, "%");

        client.atomicLong(name).add(10, key);
        client.shardedCounter(name).add(20, key);
        client.createCountDownLatch(name, 31).countDown(key);
        client.stock(name).add(45, key);
        client.stock(name).hold(key, 5, HOUR);
        client.quota(name, Operations.PLAN).tryAcquire(50, key);

        assertThat(client.idSequence(name, 5).next()).isEqualTo(1);
        assertThat(client.atomicLong(name).get()).isEqualTo(10);
        assertThat(client.shardedCounter(name).sum()).isEqualTo(20);
        assertThat(client.getCountDownLatch(name).getCount()).isEqualTo(30);
        assertThat(client.stock(name).level().available()).isEqualTo(40);
        assertThat(client.quota(name, Operations.PLAN).remaining()).isEqualTo(50);
    }

    @ParameterizedTest
    @ValueSource(strings = {"#", "/", "%2F", ":"})
    void aSeparatorCannotMoveBetweenNamespaceSiteAndName(String separator) {
        Counters longSpace = client(faultyStore(), builder -> builder.namespace(namespace + separator + "b"));
        Counters longSite = clientAt("default" + separator + "b");
        Counters longName = client();

        longSpace.createCountDownLatch("c", 1);
        longSite.createCountDownLatch("c", 2);
        longName.createCountDownLatch("b" + separator + "c", 3);

        assertThat(longSpace.admin().list(CounterKind.LATCH, "")).containsExactly("c");
        assertThat(longSite.admin().list(CounterKind.LATCH, "")).containsExactly("c");
        assertThat(longName.admin().list(CounterKind.LATCH, "")).containsExactly("b" + separator + "c");
    }

    @Test
    void aNamespaceCannotReachIntoAnotherBySpellingOutItsKeys() {
        client().atomicLong("n").add(1);
        String key = storedCells().get(0).key();
        String between = key.substring(namespace.length(), key.length() - 1);
        Counters intruder = client(faultyStore(), builder -> builder.namespace(namespace + between + "a"));

        assertThat(client().atomicLong("a" + between + "b").increment()).isEqualTo(1);
        assertThat(intruder.atomicLong("b").increment()).isEqualTo(1);
    }

    @Test
    void aBlankMalformedOrOverlongNameIsRefusedBeforeAnyIo() {
        FaultyStore store = faultyStore();
        Counters client = client(store);
        List<Consumer<String>> uses = List.of(
                client::atomicLong,
                client::shardedCounter,
                name -> client.sums(List.of("good", name)),
                name -> client.idSequence(name, 1),
                name -> client.createCountDownLatch(name, 1),
                client::getCountDownLatch,
                client::getOrCreateCountUpDownLatch,
                client::stock,
                name -> client.quota(name, Operations.PLAN),
                client.admin()::describeQuota,
                client.admin()::deleteQuota,
                client.admin()::deleteStock,
                client.admin()::describeLatch,
                client.admin()::deleteAtomicLong,
                name -> resultOf(client.admin().deleteShardedCounter(name)));

        assertAllRefused(uses, 500);
        assertThat(store.calls()).isZero();
    }

    @Test
    void aBlankMalformedOrOverlongKeyOrTaskIsRefusedBeforeAnyIo() {
        FaultyStore store = faultyStore();
        Counters client = client(store);
        DistributedCountUpDownLatch latch = client.getCountUpDownLatch("n");
        Stock stock = client.stock("n");
        List<Consumer<String>> uses = List.of(
                key -> client.atomicLong("n").add(1, key),
                key -> client.atomicLong("n").tryAdd(1, key),
                key -> client.atomicLong("n").addOnce(1, key),
                key -> client.atomicLong("n").tryAddOnce(1, key),
                key -> client.shardedCounter("n").add(1, key),
                client.atomicLong("n")::lookUp,
                client.shardedCounter("n")::lookUp,
                key -> client.quota("n", Operations.PLAN).tryAcquire(1, key),
                key -> stock.add(1, key),
                id -> stock.hold(id, 1, HOUR),
                id -> stock.extend(id, HOUR),
                stock::confirm,
                stock::release,
                stock::lookUp,
                client.getCountDownLatch("n")::countDown,
                latch::countUp,
                latch::isFinished,
                task -> latch.countUpAll(Stream.concat(numbered("good", 60).stream(), Stream.of(task))
                        .toList()));

        assertAllRefused(uses, 256);
        assertThat(store.calls()).isZero();
    }

    private static void assertAllRefused(List<Consumer<String>> uses, int limit) {
        List<String> texts = new ArrayList<>(MALFORMED);
        texts.add("x".repeat(limit + 1));
        texts.add(AwkwardText.ofBytes(limit + 1, "\u20ac"));
        for (Consumer<String> use : uses) {
            for (String text : texts) {
                assertThat(catchThrowable(() -> use.accept(text)))
                        .as("use %d of text %d", uses.indexOf(use), texts.indexOf(text))
                        .isInstanceOf(IllegalArgumentException.class);
            }
        }
    }
}
