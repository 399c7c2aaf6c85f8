package io.counters.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.AtomicLongOptions;
import io.counters.CounterDescription;
import io.counters.CounterKind;
import io.counters.Counters;
import io.counters.ShardedCounterOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CounterCommandsTest extends OnSqlite {
    @Test
    void addCreatesAnAtomicLongAndPrintsEachValue() {
        counters("add", "orders", " +5 ").prints("5");
        counters("add", "orders", "-7").prints("-2");
        counters("get", "orders").prints("-2");
        counters("get", "orders", "--json").prints("{\"kind\":\"long\",\"name\":\"orders\",\"value\":-2}");
    }

    @Test
    void aKeyedAddCountsOnce() {
        counters("add", "orders", "5", "--key", "a").prints("5");
        counters("add", "orders", "5", "--key", "a").prints("5");
        counters("add", "orders", "6", "--key", "a").fails(2, "was used with the amount 5");

        counters("add", "views", "2", "--key", "a", "--kind", "Sharded").prints("added");
        counters("add", "views", "2", "--key", "a").prints("added before");
        counters("get", "views").prints("2");
    }

    @Test
    void aRepeatShowsOnStandardOutputOnlyWhenThatIsAskedFor() {
        assertThat(counters("add", "orders", "5", "--key", "a").err()).doesNotContain("before");
        counters("add", "orders", "2", "--key", "b", "--show-repeat").prints("added: 7");

        Run repeat = counters("add", "orders", "5", "--key", "a", "--json");
        assertThat(repeat.prints("{\"kind\":\"long\",\"name\":\"orders\",\"value\":5}")
                        .err())
                .contains("counted before");
        counters("add", "orders", "5", "--key", "a", "--show-repeat").prints("added before: 5");
        counters("add", "orders", "5", "--key", "a", "--show-repeat", "--json")
                .prints("{\"kind\":\"long\",\"name\":\"orders\",\"value\":5,\"counted\":false}");
        counters("add", "orders", "5", "--show-repeat").fails(2, "--key");
        counters("get", "orders").prints("7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"long", "sharded"})
    void aKeyIsLookedUpWithoutBeingUsed(String kind) {
        counters("add", "a", "-5", "--key", "first", "--kind", kind).lines();
        Instant expiry = (kind.equals("long")
                        ? application.atomicLong("a").lookUp("first")
                        : application.shardedCounter("a").lookUp("first"))
                .orElseThrow()
                .expiresAt();

        assertThat(counters("look-up", "a", "first").out()).startsWith("added: -5, remembered until ");
        counters("look-up", "a", "first", "--json")
                .prints("{\"kind\":\"" + kind + "\",\"name\":\"a\",\"key\":\"first\",\"delta\":-5,\"expiresAt\":\""
                        + expiry + "\"}");
        counters("look-up", "a", "second").fails(3, "no key 'second'");
        counters("add", "a", "1", "--key", "second").lines();
        counters("get", "a").prints("-4");
    }

    @ParameterizedTest
    @CsvSource({
        "ATOMIC_LONG,long",
        "Sharded counter,sharded",
        "latches,latch",
        "id-sequence,sequence",
        "' Stock ',stock",
        "quotas,quota"
    })
    void aKindIsTakenAsPeopleTypeIt(String typed, String kind) {
        createEveryKind();

        assertThat(counters("list", "--kind", typed, "--json")
                        .json()
                        .get("kind")
                        .getAsString())
                .isEqualTo(kind);
    }

    @Test
    void anAddPastABoundIsRefusedWhole() {
        counters("set", "seats", "2").prints("2");
        counters("add", "seats", "-3", "--min", "0").fails(4, "seats");
        counters("add", "seats", Long.toString(Long.MAX_VALUE)).fails(4, "seats");
        assertThat(application.atomicLong("seats").get()).isEqualTo(2);
    }

    @Test
    void setWithAnExpectedValueDoesNotAsk() {
        application.atomicLong("a").set(1);
        counters("set", "a", "5", "--if", "2").fails(4, "nothing changed");
        counters("set", "a", "5", "--if", "1").prints("5");
        assertThat(application.atomicLong("a").get()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"set a 9", "delete a", "reset views", "delete views", "delete job", "latch abort job"})
    void aDestructiveCommandChangesNothingUntilItIsConfirmed(String line) {
        application.atomicLong("a").set(1);
        application.shardedCounter("views").add(2);
        application.createCountDownLatch("job", 3);
        String[] command = line.split(" ");
        String before = state();

        Run.of(uri, false, new byte[] {'y'}, command).fails(4, "--yes");
        Run.person(uri, "\n", command).fails(4, "[y/N]", "Not confirmed");
        Run.person(uri, "", command).fails(4, "Not confirmed");
        assertThat(state()).isEqualTo(before);

        Run.person(uri, " Yes\r\n", command).lines();
        assertThat(state()).isNotEqualTo(before);
    }

    private String state() {
        return counters("list").out() + counters("latch", "list", "--json").out();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "get typo",
                "describe typo",
                "resize typo 4",
                "reset typo",
                "read-only typo",
                "delete typo",
                "latch down typo",
                "latch await typo"
            })
    void aMistypedNameIsAnErrorAndCreatesNothing(String line) {
        counters(("--yes " + line).split(" ")).fails(3, "typo");
        counters("list").prints();
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({
        "list,0",
        "latch list,0",
        "sweep,0",
        "get x,3",
        "look-up x key,3",
        "stock describe x,3",
        "stock look-up x id,3",
        "quota describe x,3",
        "latch describe x,3",
        "latch pending x,3",
        "latch finished x,3"
    })
    void readingCreatesNoFile(String line, int exit) {
        assertThat(counters(line.split(" ")).exit()).isEqualTo(exit);
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"set a 5", "set a 5 --if 0", "add a 5", "add a 5 --key k --min 0"})
    void aCounterIsCreatedWithAnExpiryThatLaterWritesKeep(String line) {
        counters((line + " --expire-after 2h").split(" ")).prints("5");
        CounterDescription created =
                application.admin().describe(CounterKind.ATOMIC_LONG, "a").orElseThrow();
        Instant expiry = created.createdAt().plus(Duration.ofHours(2));
        assertThat(created.expiresAt()).contains(expiry);

        counters("set", "a", "6", "-y").prints("6");
        assertThat(counters("add", "a", "1", "--expire-after", "1d").prints("7").err())
                .doesNotContain("Warning");

        assertThat(counters("get", "a").prints("7").err()).contains("Expires: " + expiry);
        counters("get", "a", "--json").prints("{\"kind\":\"long\",\"name\":\"a\",\"value\":7}");
        assertThat(counters("describe", "a").lines()).contains("value:    7", "expires:  " + expiry);
        assertThat(counters("describe", "a", "--json").out()).contains("\"expiresAt\":\"" + expiry + "\"");
    }

    @Test
    void aShardedCounterIsCreatedWithAnExpiry() {
        counters("add", "a", "5", "--kind", "sharded", "--expire-after", "2h").prints("added");

        CounterDescription created =
                application.admin().describe(CounterKind.SHARDED_COUNTER, "a").orElseThrow();
        Instant expiry = created.createdAt().plus(Duration.ofHours(2));
        assertThat(counters("describe", "a").lines()).contains("value:    5", "expires:  " + expiry);
    }

    @Test
    void aSequenceIsAdvancedAndNeverLowered() {
        assertThat(counters("sequence", "advance", "ids", "5000")
                        .prints("new blocks start above 4999")
                        .err())
                .contains("There was no id sequence 'ids'");
        assertThat(application.idSequence("ids", 10).next()).isEqualTo(5000);

        assertThat(counters("sequence", "advance", "ids", "7", "--json")
                        .prints("{\"kind\":\"sequence\",\"name\":\"ids\",\"value\":5009}")
                        .err())
                .contains("already");
        counters("sequence", "advance", "ids", "0").fails(2, "at least 1");
    }

    @Test
    void namespacesListsThoseThatHaveSomething() {
        assertThat(counters("namespaces").prints().err()).contains("Nothing found");
        counters("add", "a", "1", "--namespace", "shop/eu").prints("1");
        application.createCountDownLatch("job", 1);

        counters("namespaces").prints("default", "shop/eu");
        counters("namespaces", "--json").prints("{\"namespace\":\"default\"}", "{\"namespace\":\"shop/eu\"}");
    }

    @Test
    void anExpiryThatCannotApplyIsNotDroppedInSilence() {
        application.atomicLong("a").set(1);

        assertThat(counters("add", "a", "1", "--expire-after", "1h").prints("2").err())
                .contains("Warning", "never expires");
        assertThat(counters("get", "a").err()).contains("Expires: never");
        application.shardedCounter("s").add(1);
        assertThat(counters("add", "s", "1", "--expire-after", "1h")
                        .prints("added")
                        .err())
                .contains("Warning", "sharded counter 's'", "never expires");
        counters("add", "b", "1", "--kind", "sharded", "--expire-after", "0").fails(2, "expiry");
        counters("set", "b", "1", "--expire-after", "0").fails(2, "expiry");
        counters("get", "b").fails(3, "'b'");
    }

    @ParameterizedTest
    @CsvSource({"long,1", "sharded,2", "latch,3", "sequence,4"})
    void describeTakesEveryKind(String kind, long value) {
        application.atomicLong("long").set(1);
        application.shardedCounter("sharded").add(2);
        application.createCountDownLatch("latch", 3);
        application.idSequence("sequence", 4).next();

        assertThat(counters("describe", kind).lines()).contains("kind:     " + kind, "value:    " + value);
    }

    @Test
    void sweepTakesOnlyWhatItsSiteWrote() {
        for (String site : List.of("eu", "default")) {
            try (Counters past = yesterdayAt(site)) {
                past.atomicLong(site, AtomicLongOptions.defaults().withExpireAfterCreate(Duration.ofHours(1)))
                        .start();
            }
        }
        counters("get", "eu").fails(3, "'eu'");

        counters("sweep", "--site", "us").prints("records removed: 0");
        counters("sweep", "--site", "default").prints("records removed: 1");
        counters("sweep").prints("records removed: 0");
        counters("sweep", "--site", "eu").prints("records removed: 1");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aShardedCounterIsResizedFrozenAndReset(int shards) {
        application
                .shardedCounter("views", ShardedCounterOptions.defaults().withShards(shards))
                .add(7);

        counters("resize", "views", "0").fails(2, "shards");
        counters("resize", "views", "8").prints("resized");
        counters("read-only", "views").prints("read-only");
        counters("add", "views", "1").fails(4, "views");
        counters("get", "views", "--json")
                .prints("{\"kind\":\"sharded\",\"name\":\"views\",\"value\":7,\"shards\":8,\"status\":\"read-only\"}");
        counters("read-only", "views", "--off").prints("available");
        counters("set", "views", "1").fails(2, "sharded counter");
        counters("reset", "views", "-y").prints("reset");
        counters("get", "views").prints("0");
    }

    @Test
    void aNameThatTwoKindsShareNeedsItsKind() {
        application.atomicLong("a").set(1);
        application.shardedCounter("a").add(2);
        application.idSequence("a", 1).next();

        counters("delete", "a", "-y").fails(2, "--kind long or --kind sharded");
        counters("delete", "a", "-y", "--kind", "long").prints("deleted");
        counters("delete", "a", "-y", "--kind", "sequence").prints("deleted");
        counters("list", "--json").prints("{\"kind\":\"sharded\",\"name\":\"a\",\"value\":2}");
    }

    @Test
    void listFiltersByPrefixAndKind() {
        application.atomicLong("app.b").set(2);
        application.atomicLong("app.a").set(1);
        application.atomicLong("other").set(3);
        application.createCountDownLatch("app.job", 4);
        application.idSequence("app.ids", 1).next();

        assertThat(counters("list", "app.").lines())
                .map(line -> line.replaceAll(" +", " "))
                .containsExactly(
                        "KIND VALUE NAME", "long 1 app.a", "long 2 app.b", "latch 4 app.job", "sequence - app.ids");
        counters("list", "--kind", "latch", "--no-values", "--json")
                .prints("{\"kind\":\"latch\",\"name\":\"app.job\",\"value\":null}");
    }

    @Test
    void listReadsLongsAThousandAtATime() {
        List<Integer> numbers = IntStream.rangeClosed(1_000, 2_001).boxed().toList();
        numbers.stream()
                .map(n -> application.atomicLong("n" + n).addAsync(n))
                .toList()
                .forEach(CompletableFuture::join);
        List<String> calls = new CopyOnWriteArrayList<>();

        Run list = observed(calls::add, "list", "--kind", "long");

        assertThat(list.lines().stream().skip(1).map(line -> line.replaceAll(" +", " ")))
                .isEqualTo(numbers.stream().map(n -> "long " + n + " n" + n).toList());
        assertThat(calls).filteredOn(call -> call.matches("read|snapshot.*")).containsExactly("read", "read");
    }

    @Test
    void sweepRemovesWhatHasExpired() {
        try (Counters past = yesterdayAt("default")) {
            past.atomicLong("old", AtomicLongOptions.defaults().withExpireAfterCreate(Duration.ofHours(1)))
                    .start();
            past.atomicLong("kept").start();
        }

        counters("sweep", "--json").prints("{\"removed\":1}");
        assertThat(application.admin().list(CounterKind.ATOMIC_LONG, "")).containsExactly("kept");
    }
}
