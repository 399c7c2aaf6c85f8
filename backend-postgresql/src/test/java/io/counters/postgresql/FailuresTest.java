package io.counters.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.counters.Counters;
import io.counters.OutcomeUnknownException;
import io.counters.StoreUnavailableException;
import io.counters.servers.DeadEnd;
import io.counters.servers.FaultyProxy;
import io.counters.servers.PostgresqlServer;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Deadline;
import io.counters.spi.Mark;
import io.counters.spi.Outcome;
import io.counters.spi.Store;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

class FailuresTest extends OnSchema {
    private static Deadline briefly() {
        return Deadline.after(Duration.ofMillis(300));
    }

    @Test
    void aWriteThatFindsNoServerIsUnavailable() {
        for (DeadEnd end : List.of(closing(DeadEnd.closedPort()), closing(DeadEnd.silentSocket()))) {
            Store store = closing(open("postgresql://postgres@" + end.address()));

            assertThatThrownBy(() -> store.create(blank("a"), briefly())).isInstanceOf(StoreUnavailableException.class);
        }
    }

    @Test
    void aRemovalThatRunsOutOfTimeDoesNotSayThatTheCellIsGone() {
        Store store = closing(
                open("postgresql://postgres@" + closing(DeadEnd.silentSocket()).address()));

        assertThatThrownBy(() -> store.remove("a", 1, Deadline.after(Duration.ZERO)))
                .isInstanceOf(StoreUnavailableException.class);
    }

    @Test
    void aWriteThatIsHeldUpIsUnknownAndItsFenceStopsIt() throws SQLException {
        FaultyProxy proxy = closing(FaultyProxy.to(server));
        Store store = closing(open(server.uri(proxy) + "?schema=" + name + "&application_name=held" + name));
        Cell cell = store.create(blank("a"), patiently());
        Change change = add(cell, 1);
        proxy.holdRequests();

        assertThatThrownBy(() -> store.apply(change, briefly())).isInstanceOf(OutcomeUnknownException.class);
        assertThat(store().apply(change.asFence(), patiently())).isEqualTo(new Outcome.Voided());
        proxy.heal();

        await().until(() -> sql("SELECT 1 FROM pg_stat_activity WHERE application_name = 'held" + name + "'")
                .isEmpty());
        assertThat(sql("SELECT value FROM counters_cells")).containsExactly("0");
    }

    @Test
    void aLostReplyIsSettled() {
        FaultyProxy proxy = closing(FaultyProxy.to(server));
        Counters counters = counters(storeBehind(proxy));
        counters.atomicLong("a").increment();
        proxy.dropNextReplyTo("default/long/-/a");

        assertThat(counters.atomicLong("a").increment()).isEqualTo(2);
        assertThat(proxy.droppedReplies()).isEqualTo(1);
    }

    @Test
    void aRequestTooLargeForTheSocketEndsByItsDeadline() {
        FaultyProxy proxy = closing(FaultyProxy.to(server));
        Store store = storeBehind(proxy);
        Cell cell = store.create(blank("a"), patiently());
        Mark[] marks = IntStream.range(0, 100)
                .mapToObj(i -> mark("\0".repeat(290) + i))
                .toArray(Mark[]::new);
        List<Change> changes = IntStream.range(0, 60)
                .mapToObj(i -> add(blank(cell.key() + i).withNewEpoch(), 1, marks))
                .toList();
        proxy.holdRequests();

        assertThatThrownBy(() -> store.applyAll(changes, Deadline.after(Duration.ofSeconds(2))))
                .hasMessageContaining("did not answer in time");
        proxy.cutConnections();
    }

    /** Closing a TLS socket waits for the server once more, for as long as the socket's timeout. */
    @Test
    void aSilentServerDoesNotOutlastTheDeadlineOverTls() throws Exception {
        PostgresqlServer secure = closing(PostgresqlServer.builder().tls().start());
        FaultyProxy proxy = closing(FaultyProxy.to(secure));
        Store store = closing(open(secure.uri(proxy)));
        proxy.holdRequests();
        List<Future<Map<String, Cell>>> reads = Stream.generate(
                        () -> inBackground(() -> store.read(Set.of("a"), patiently())))
                .limit(4)
                .toList();
        await().until(() -> proxy.held() == reads.size());
        proxy.heal();
        for (Future<Map<String, Cell>> read : reads) {
            read.get();
        }
        proxy.holdRequests();
        Deadline tooLate = Deadline.after(Duration.ofMillis(5_900));

        assertThatThrownBy(() -> store.read(Set.of("a"), Deadline.after(Duration.ofSeconds(3))))
                .isInstanceOf(StoreUnavailableException.class);

        assertThat(tooLate.hasPassed()).isFalse();
        proxy.cutConnections();
    }

    @Test
    void aStandbyIsNeverReadAndNoWriteIsAcknowledgedWithoutASynchronousOne() throws Exception {
        PostgresqlServer pair =
                closing(PostgresqlServer.builder().synchronousStandby().start());
        String standby = "127.0.0.1:" + pair.ports().get(1);
        Counters counters = counters(closing(open("postgresql://postgres@" + standby + ",127.0.0.1:" + pair.port())));
        assertThat(counters.atomicLong("a").increment()).isEqualTo(1);
        pair.awaitReplication();

        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl("jdbc:postgresql://" + standby + "/postgres?user=postgres");
        Store borrowing = closing(PostgresqlStore.using(source));
        Store own = closing(open("postgresql://postgres@" + standby + "?targetServerType=any"));
        // The server's warning is the only sign that a wait for the standby was cancelled.
        Store quiet = closing(open(pair.uri() + "?options=-c%20client_min_messages=error"));
        source = new PGSimpleDataSource();
        source.setUrl(pair.jdbcUrl() + "&options=-c%20client_min_messages=error");
        Store quietBorrowing = closing(PostgresqlStore.using(source));
        Cell cell = quiet.read(Set.of("default/long/-/a"), patiently()).get("default/long/-/a");
        for (Store store : List.of(borrowing, own)) {
            for (ThrowingCallable call : List.<ThrowingCallable>of(
                    () -> store.read(Set.of(cell.key()), patiently()),
                    () -> store.read(Set.of("absent"), patiently()),
                    () -> store.cells("", Optional.empty(), patiently()),
                    () -> store.apply(add(cell, 1), patiently()))) {
                assertThatThrownBy(call)
                        .isInstanceOf(StoreUnavailableException.class)
                        .hasMessageContaining("primary");
            }
        }

        pair.cutReplication();
        Change change = add(cell, 1);
        assertUnknownIfCancelled(pair, () -> quiet.apply(change, patiently()));
        assertUnknownIfCancelled(pair, () -> quietBorrowing.apply(change.asFence(), patiently()));
        assertUnknownIfCancelled(pair, () -> quietBorrowing.create(blank("b"), patiently()));
        pair.kill(0);
        pair.promote();

        assertThat(counters.atomicLong("a").increment()).isEqualTo(2);
        assertThat(borrowing.read(Set.of(cell.key()), patiently())).hasSize(1);
    }

    private static void assertUnknownIfCancelled(PostgresqlServer pair, Callable<?> write) throws Exception {
        Future<Throwable> failure = inBackground(() -> catchThrowable(write::call));
        await().atMost(Duration.ofSeconds(60))
                .until(() -> pair.sql(
                                "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
                        .equals("t"));

        assertThat(failure.get()).isInstanceOf(OutcomeUnknownException.class).hasMessageContaining("standby");
    }
}
