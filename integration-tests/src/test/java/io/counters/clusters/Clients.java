package io.counters.clusters;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.history.Operation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** The client processes of a run, and what a fault may expect of all of them. */
final class Clients implements AutoCloseable {
    private static final int COUNT = 3;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final List<String> PASSING = List.of("StoreUnavailableException", "OutcomeUnknownException");

    final Random random;
    private final Path folder;
    private final String uri;
    private final int callsPerSecond;
    private final List<ClientProcess> everyone = new ArrayList<>();
    private final List<ClientProcess> living = new ArrayList<>();
    private int round;
    private long roundBegan;
    private long struck;
    private boolean rejectionsExpected;
    private long judgedUntil = System.nanoTime();

    Clients(Path folder, String uri, int callsPerSecond, Random random) throws IOException {
        this.folder = folder;
        this.uri = uri;
        this.callsPerSecond = callsPerSecond;
        this.random = random;
        while (living.size() < COUNT) {
            start();
        }
    }

    static void await(String what, Callable<Boolean> condition) {
        patiently(what).until(condition);
    }

    static ConditionFactory patiently(String what) {
        return Awaitility.await(what)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(PATIENCE);
    }

    /** Has every client wait on a new latch, with its load running. */
    void beginRound() {
        roundBegan = System.nanoTime();
        round++;
        each(client -> client.send(String.valueOf(round)));
        awaitAll(roundBegan, "waiting");
    }

    /** Causes a fault while the load runs flat out, so that it meets calls in flight. */
    void strike(Runnable fault) throws InterruptedException {
        each(client -> client.send("surge"));
        Thread.sleep(ClientMain.SURGE.toMillis() / 4 + random.nextLong(ClientMain.SURGE.toMillis() / 2));
        fault.run();
        struck = System.nanoTime();
    }

    /** Every client's calls fail, it says so in each of its three ways, and none claims otherwise. */
    void expectOutage() {
        long since = struck;
        living.forEach(client ->
                await("a failed call of " + client, () -> client.saw(since, "failed") || client.saw(since, "wrote")));
        long noticed = System.nanoTime();
        assertNone(since, "wrote");
        expectState("DISCONNECTED");
        awaitAll(noticed, "error StoreUnavailableException");
        assertNone(noticed, "told CONNECTED");
        assertNone(since, "wrote");
        assertNone(since, "read");
    }

    /** Every client has a write fail with this exception, and goes on reading. */
    void expectReadOnly(Class<?> failure) {
        rejectionsExpected = true;
        awaitAll(struck, "failed " + failure.getSimpleName());
        ask("read", "read");
    }

    /** Every client commits a write from now on, and says that it is connected. */
    void expectService() {
        ask("write", "wrote");
        expectState("CONNECTED");
    }

    /** The same of every client but this one. */
    void expectServiceWithout(ClientProcess absent) {
        living.remove(absent);
        try {
            expectService();
        } finally {
            living.add(absent);
        }
    }

    /** The listener's last notice and {@code connectionState()} both give this state. */
    void expectState(String state) {
        long since = System.nanoTime();
        each(client -> await(client + " to be " + state, () -> {
            client.send("state");
            return client.saw(since, "state " + state) && client.wasLastTold(state);
        }));
    }

    /** Opens the round's latch for every waiter, and checks that no failure was of a kind that the fault rules out. */
    void endRound() {
        any().send("finish");
        awaitAll(roundBegan, "opened");
        long now = System.nanoTime();
        for (ClientProcess client : living) {
            for (String kind : List.of("failed ", "error ")) {
                assertThat(client.events.since(judgedUntil, kind))
                        .as("failures of %s", client)
                        .allMatch(event -> PASSING.contains(event.substring(kind.length()))
                                || (rejectionsExpected && event.endsWith("StoreRejectedException")));
            }
        }
        if (rejectionsExpected) {
            judgedUntil = now;
            rejectionsExpected = false;
        }
    }

    /** Closes every client. The processes stay, so that their end cannot tidy up for them. */
    void closeClients() {
        long since = System.nanoTime();
        each(client -> client.send("close"));
        awaitAll(since, "closed");
    }

    /** Closing left nothing behind, and each listener heard of changes only, and last of that. */
    void assertClosedCleanly() {
        for (ClientProcess client : living) {
            assertThat(client.events.since(roundBegan, "closed"))
                    .as("%s", client)
                    .containsExactly("closed, leaving []");
            List<String> told = client.told;
            assertThat(told).as("notices to %s", client).endsWith("CLOSED");
            assertThat(IntStream.range(1, told.size()))
                    .as("repeated notices to %s", client)
                    .noneMatch(i -> told.get(i).equals(told.get(i - 1)));
        }
    }

    /** Starts a client in the place of a killed one, and has it join the round. */
    void replace(ClientProcess killed) throws IOException {
        living.remove(killed);
        long since = System.nanoTime();
        ClientProcess client = start();
        client.send(String.valueOf(round));
        await(client + " to wait", () -> client.saw(since, "waiting"));
    }

    ClientProcess any() {
        return living.get(random.nextInt(living.size()));
    }

    void each(Consumer<ClientProcess> action) {
        living.forEach(action);
    }

    /** Returns how many such events all clients, living or not, have had. */
    int count(String event) {
        return everyone.stream().mapToInt(client -> client.events.count(event)).sum();
    }

    /** Returns every client's calls, once this is closed. */
    List<Operation> history() throws IOException {
        List<Operation> history = new ArrayList<>();
        for (ClientProcess client : everyone) {
            history.addAll(client.history());
        }
        return history;
    }

    @Override
    public void close() {
        each(ClientProcess::kill);
    }

    private ClientProcess start() throws IOException {
        var client = new ClientProcess(folder.resolve("client-" + everyone.size()), uri, callsPerSecond / COUNT);
        everyone.add(client);
        living.add(client);
        return client;
    }

    /** The throttled load would get to such a call too, but later. */
    private void ask(String command, String event) {
        long since = System.nanoTime();
        each(client -> client.send(command));
        awaitAll(since, event);
    }

    private void awaitAll(long since, String event) {
        each(client -> await("'" + event + "' from " + client, () -> client.saw(since, event)));
    }

    private void assertNone(long since, String event) {
        each(client -> assertThat(client.events.since(since, event))
                .as("events of %s during an outage", client)
                .isEmpty());
    }
}
