package io.counters.upgrade;

import static io.counters.upgrade.Fleet.EAST;
import static io.counters.upgrade.Fleet.NO_SITE;
import static io.counters.upgrade.Fleet.WEST;
import static io.counters.upgrade.Request.ABORT;
import static io.counters.upgrade.Request.ABORT_REASON;
import static io.counters.upgrade.Request.ADD_MANY_KEYED;
import static io.counters.upgrade.Request.ADD_TO_EXPIRING;
import static io.counters.upgrade.Request.COUNT_DOWN;
import static io.counters.upgrade.Request.COUNT_DOWN_TASK;
import static io.counters.upgrade.Request.COUNT_UP_TASK;
import static io.counters.upgrade.Request.GET;
import static io.counters.upgrade.Request.GET_COUNT;
import static io.counters.upgrade.Request.JOIN_EXPIRING_LATCH;
import static io.counters.upgrade.Request.JOIN_EXPIRING_UP_DOWN_LATCH;
import static io.counters.upgrade.Request.JOIN_LATCH;
import static io.counters.upgrade.Request.JOIN_UP_DOWN_LATCH;
import static io.counters.upgrade.Request.JOIN_XDC_LATCH;
import static io.counters.upgrade.Request.JOIN_XDC_UP_DOWN_LATCH;
import static io.counters.upgrade.Request.NEXT_ID;
import static io.counters.upgrade.Request.RESIZE;
import static io.counters.upgrade.Request.SET_READ_ONLY;
import static io.counters.upgrade.Request.SHARDED_ADD;
import static io.counters.upgrade.Request.SHARDED_ADD_KEYED;
import static io.counters.upgrade.Request.STATUS;
import static io.counters.upgrade.Request.SUM;
import static io.counters.upgrade.Request.TAKE_KEYED;
import static org.assertj.core.api.Assertions.assertThat;

import io.counters.CounterKind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Live data of every primitive, from each version that has it, and the answers that it owes wherever it goes. */
final class SampleData {
    /** The atomic long that both versions write. */
    static final String ORDERS = "sample-orders";

    private static final String IDS = "sample-ids";
    private static final int SHARDED_KEYS = 10;

    /** A counter that ends {@link Request#LONG_LIFE} after its creation or last write, and a site that sees it. */
    record Expiring(CounterKind kind, String name, String site) {}

    private record Answer(String site, Request request, String name, Object argument, Object expected) {}

    private final List<Answer> repeats = new ArrayList<>();
    private final List<Answer> reads = new ArrayList<>();
    private final List<Answer> lastTasks = new ArrayList<>();
    private final List<Expiring> expiring = new ArrayList<>();
    private final List<String> ids = new ArrayList<>();
    private final SampleSale sale;

    private SampleData(SampleSale sale) {
        this.sale = sale;
    }

    static SampleData write(Fleet fleet) {
        var data = new SampleData(SampleSale.write(fleet.place()));
        data.write(fleet::releaseAt, "-release");
        data.write(fleet::todayAt, "-today");
        data.reads.add(new Answer(NO_SITE, GET, ORDERS, "", 2 * Request.MANY_KEYS));
        return data;
    }

    List<Expiring> expiring() {
        return List.copyOf(expiring);
    }

    /** Asks both versions, and then finishes the latches, so it can be done once in each place. */
    void assertAnswers(Fleet fleet) {
        sale.assertAnswers(fleet.place());
        for (List<Answer> answers : List.of(repeats, reads)) {
            ask(fleet::releaseAt, answers);
            ask(fleet::todayAt, answers);
        }
        List<String> allIds = new ArrayList<>(ids);
        for (int i = 0; i < Request.ID_BLOCK + 1; i++) {
            allIds.addAll(fleet.at(NO_SITE, EAST).call(NEXT_ID, IDS));
        }
        assertThat(allIds).doesNotHaveDuplicates();
        ask(fleet::todayAt, lastTasks);
        for (Answer last : lastTasks) {
            assertThat(fleet.at(last.site()).call(GET_COUNT, last.name()))
                    .as(last.name())
                    .containsOnly("0");
        }
    }

    private static void ask(Function<String, Client> clients, List<Answer> answers) {
        List<CompletableFuture<String>> replies = answers.stream()
                .map(answer -> clients.apply(answer.site()).send(answer.request(), answer.name(), answer.argument()))
                .toList();
        for (int i = 0; i < answers.size(); i++) {
            assertThat(replies.get(i).join())
                    .as("%s", answers.get(i))
                    .isEqualTo(answers.get(i).expected().toString());
        }
    }

    private void write(Function<String, Client> clients, String suffix) {
        Client plain = clients.apply(NO_SITE);
        Client east = clients.apply(EAST);
        Client west = clients.apply(WEST);
        writeAtomicLongs(plain, east, suffix);
        writeShardedCounters(plain, east, suffix);
        for (int i = 0; i < Request.ID_BLOCK + 1; i++) {
            ids.add(plain.call(NEXT_ID, IDS));
        }
        writeCountDownLatch(JOIN_LATCH, "sample-latch" + suffix, plain, plain);
        writeCountDownLatch(JOIN_EXPIRING_LATCH, "sample-expiring-latch" + suffix, west, west);
        writeCountDownLatch(JOIN_XDC_LATCH, "sample-xdc-latch" + suffix, east, west);
        writeUpDownLatch(JOIN_UP_DOWN_LATCH, "sample-up-down" + suffix, east, east);
        writeUpDownLatch(JOIN_EXPIRING_UP_DOWN_LATCH, "sample-expiring-up-down" + suffix, plain, plain);
        writeUpDownLatch(JOIN_XDC_UP_DOWN_LATCH, "sample-xdc-up-down" + suffix, east, west);
        String aborted = "sample-aborted" + suffix;
        plain.call(JOIN_LATCH, aborted, 1);
        plain.call(ABORT, aborted, "out of paper");
        reads.add(new Answer(NO_SITE, ABORT_REASON, aborted, "", "out of paper"));
    }

    private void writeAtomicLongs(Client plain, Client east, String suffix) {
        repeats.add(new Answer(NO_SITE, ADD_MANY_KEYED, ORDERS, suffix, plain.call(ADD_MANY_KEYED, ORDERS, suffix)));

        String seats = "sample-seats" + suffix;
        for (int key = 0; key < Request.SEATS; key++) {
            first(east, TAKE_KEYED, seats, "key-" + key, true, true);
        }
        repeats.add(new Answer(EAST, TAKE_KEYED, seats, "too late", false));
        reads.add(new Answer(EAST, GET, seats, "", 0));

        String daily = "sample-daily" + suffix;
        first(plain, ADD_TO_EXPIRING, daily, "one", 1, 1);
        first(plain, ADD_TO_EXPIRING, daily, "two", 2, 2);
        reads.add(new Answer(NO_SITE, GET, daily, "", 2));
        expiring.add(new Expiring(CounterKind.ATOMIC_LONG, daily, NO_SITE));
    }

    private void writeShardedCounters(Client plain, Client east, String suffix) {
        String views = "sample-views" + suffix;
        east.call(SHARDED_ADD, views);
        east.call(RESIZE, views);
        for (int key = 0; key < SHARDED_KEYS; key++) {
            first(east, SHARDED_ADD_KEYED, views, "key-" + key, true, false);
        }
        reads.add(new Answer(EAST, SUM, views, "", 1 + SHARDED_KEYS));

        String closed = "sample-closed" + suffix;
        plain.call(SHARDED_ADD, closed);
        plain.call(SET_READ_ONLY, closed);
        reads.add(new Answer(NO_SITE, SUM, closed, "", 1));
        reads.add(new Answer(NO_SITE, STATUS, closed, "", "READ_ONLY"));
    }

    private void writeCountDownLatch(Request join, String name, Client creator, Client other) {
        creator.call(join, name, 4);
        creator.call(COUNT_DOWN, name);
        first(creator, COUNT_DOWN_TASK, name, "one", true, false);
        first(other, COUNT_DOWN_TASK, name, "two", true, false);
        leaveLastTask(join, name, creator.site());
    }

    private void writeUpDownLatch(Request join, String name, Client starter, Client finisher) {
        starter.call(join, name);
        first(starter, COUNT_UP_TASK, name, "one", true, false);
        first(starter, COUNT_UP_TASK, name, "last", true, false);
        first(finisher, COUNT_DOWN_TASK, name, "one", true, false);
        leaveLastTask(join, name, starter.site());
    }

    private void leaveLastTask(Request join, String name, String site) {
        reads.add(new Answer(site, GET_COUNT, name, "", 1));
        lastTasks.add(new Answer(site, COUNT_DOWN_TASK, name, "last", true));
        if (join != JOIN_LATCH && join != JOIN_UP_DOWN_LATCH) {
            expiring.add(new Expiring(CounterKind.LATCH, name, site));
        }
    }

    /** Makes the first call with a key or task, and notes what a repeat must give. */
    private void first(Client client, Request request, String name, String key, Object result, Object repeated) {
        assertThat(client.call(request, name, key)).as(name).isEqualTo(result.toString());
        repeats.add(new Answer(client.site(), request, name, key, repeated));
    }
}
