package io.counters.tck;

import static io.counters.CopyMismatch.Reason.NOT_REPLACED;
import static io.counters.CopyMismatch.Reason.ONLY_IN_TARGET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.counters.CopyMismatch;
import io.counters.CopyOptions;
import io.counters.CopyReport;
import io.counters.Counters;
import io.counters.StoreRejectedException;
import io.counters.core.MemoryStore;
import io.counters.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Copying from this store and into it, and finding its namespaces. */
abstract class CopyContract extends Subject {
    CopyContract(SharedStores stores) {
        super(stores);
    }

    private SampleData sampleIn(Store store) {
        return new SampleData(
                client(store, builder -> builder.site("east")), client(store, builder -> builder.site("west")));
    }

    @Test
    void aCopyOfThisStoreAnswersAsItDoesAndWritesNothingToIt() {
        SampleData original = sampleIn(faultyStore());
        original.write(clock);
        FaultyStore source = faultyStore();
        List<Request> requests = new CopyOnWriteArrayList<>();
        source.network().observe(requests::add);
        Store target = new MemoryStore();

        CopyReport report = client(source).admin().copyTo(client(target));

        assertThat(report.mismatches()).isEmpty();
        assertThat(report.copied()).isEqualTo(SampleData.COUNTERS);
        assertThat(requests).isNotEmpty().allMatch(Request::isRead);
        assertThat(sampleIn(target).descriptions()).isEqualTo(original.descriptions());
        sampleIn(target).assertAnswersAsWritten();
    }

    @Test
    void aCopyIntoThisStoreAnswersAsItsSourceDoesDespiteLostReplies() {
        Store source = new MemoryStore();
        SampleData original = sampleIn(source);
        original.write(clock);
        FaultyStore target = faultyStore();
        target.oneIn(5, Fault.LOSE_REPLY, 1);
        Counters eager = client(target, builder -> builder.backoff(Duration.ofMillis(1), Duration.ofMillis(5)));

        CopyReport report = client(source).admin().copyTo(eager);

        assertThat(report.mismatches()).isEmpty();
        assertThat(report.copied()).isEqualTo(SampleData.COUNTERS);
        SampleData copy = sampleIn(faultyStore());
        assertThat(copy.descriptions()).isEqualTo(original.descriptions());
        copy.assertAnswersAsWritten();
    }

    @Test
    void aLatchOfManyTasksIsFinishedByASecondRunAndComesBackWhole() {
        List<String> tasks = numbered("task-", Boolean.getBoolean("counters.tck.large") ? 100_000 : 1_100);
        Counters source = client(new MemoryStore());
        source.getOrCreateCountUpDownLatch("job").countUpAll(tasks);
        FaultyStore failing = faultyStore();
        AtomicInteger changes = new AtomicInteger();
        failing.network().whenever(request -> request.isChange() && changes.incrementAndGet() > 7, Fault.REJECT);
        assertThatThrownBy(() -> source.admin().copyTo(client(failing))).isInstanceOf(StoreRejectedException.class);
        Counters back = client(new MemoryStore());

        assertThat(source.admin().copyTo(client()).mismatches()).isEmpty();
        assertThat(client().admin().copyTo(back).mismatches()).isEmpty();

        assertThat(back.getCountUpDownLatch("job").getCount()).isEqualTo(tasks.size());
        assertThat(back.getCountUpDownLatch("job").pendingTasks().sorted())
                .isEqualTo(tasks.stream().sorted().toList());
    }

    @Test
    void whatTheTargetHasIsOverwrittenOnlyWithReplace() {
        Counters source = client(new MemoryStore());
        source.atomicLong("both").add(1, "ours");
        Counters target = client();
        target.atomicLong("both").add(20, "theirs");
        target.atomicLong("extra").add(3);

        assertThat(source.admin().copyTo(target).mismatches())
                .extracting(CopyMismatch::name, CopyMismatch::reason)
                .containsExactly(tuple("both", NOT_REPLACED), tuple("extra", ONLY_IN_TARGET));
        assertThat(target.atomicLong("both").get()).isEqualTo(20);

        assertThat(source.admin()
                        .copyTo(target, CopyOptions.defaults().withReplace(true))
                        .mismatches())
                .extracting(CopyMismatch::name, CopyMismatch::reason)
                .containsExactly(tuple("extra", ONLY_IN_TARGET));
        assertThat(target.atomicLong("both").add(1, "ours")).isEqualTo(1);
        assertThat(target.atomicLong("both").add(20, "theirs")).isEqualTo(21);
        assertThat(target.atomicLong("extra").get()).isEqualTo(3);
    }

    @Test
    void aNamespaceIsCopiedToAnotherOfItsStoreButNotOntoItself() {
        Counters source = client();
        source.atomicLong("n").add(4);
        String other = namespace + " /\u00e9";
        Counters target = client(faultyStore(), builder -> builder.namespace(other));

        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        source.admin().copyTo(client(), CopyOptions.defaults().withReplace(true)));
        assertThat(source.admin().copyTo(target).mismatches()).isEmpty();

        assertThat(target.atomicLong("n").get()).isEqualTo(4);
        assertThat(source.admin().namespaces())
                .isSorted()
                .filteredOn(name -> name.startsWith(namespace))
                .containsExactly(namespace, other);
    }
}
