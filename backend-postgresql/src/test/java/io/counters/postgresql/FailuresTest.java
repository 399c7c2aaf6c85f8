package io.counters.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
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
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

class FailuresTest extends OnSchema {
    private static Deadline soon() {
        return Deadline.after(Duration.ofMillis(300));
    }

    @Test
    void aWriteThatFindsNoServerIsUnavailable() {
        for (DeadEnd end : List.of(closing(DeadEnd.closedPort()), closing(DeadEnd.silentSocket()))) {
            Store store = closing(open("postgresql://postgres@" + end.address()));

            assertThatThrownBy(() -> store.create(blank("a"), soon())).isInstanceOf(StoreUnavailableException.class);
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

        assertThatThrownBy(() -> store.apply(change, soon())).isInstanceOf(OutcomeUnknownException.class);
        assertThat(store().apply(change.asFence(), patiently())).isEqualTo(new Outcome.Voided());
        proxy.heal();

        await().until(() -> sql("SELECT 1 FROM pg_stat_activity WHERE application_name = 'held" + name + "'")
                .isEmpty());
        assertThat(sql("SELECT value FROM counters_cells")).containsExactly("0");
    }

    @Test
    void aLostReplyIsSettled() {
        FaultyProxy proxy = closing(FaultyProxy.to(server));
        Counters counters = counters(closing(open(server.uri(proxy) + "?schema=" + name)));
        counters.atomicLong("a").increment();
        proxy.dropNextReplyTo("default/long/-/a");

        assertThat(counters.atomicLong("a").increment()).isEqualTo(2);
        assertThat(proxy.droppedReplies()).isEqualTo(1);
    }

    @Test
    void aRequestTooLargeForTheSocketEndsByItsDeadline() {
        FaultyProxy proxy = closing(FaultyProxy.to(server));
        Store store = closing(open(server.uri(proxy) + "?schema=" + name));
        Cell cell = store.create(blank("a"), patiently());
        Mark[] marks = IntStream.range(0, 100)
                .mapToObj(i -> new Mark("\0".repeat(290) + i, 1, OptionalLong.empty(), Optional.empty()))
                .toArray(Mark[]::new);
        List<Change> changes = IntStream.range(0, 60)
                .mapToObj(i -> add(blank(cell.key() + i).withNewEpoch(), 1, marks))
                .toList();
        proxy.holdRequests();

        assertThatThrownBy(() -> store.applyAll(changes, Deadline.after(Duration.ofSeconds(2))))
                .hasMessageContaining("did not answer in time");
        proxy.cutConnections();
    }

    @Test
    void aStandbyIsNeverReadAndNoWriteIsAcknowledgedWithoutASynchronousOne() {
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
        Store timed = closing(open(pair.uri() + "?options=-c%20statement_timeout=1000"));
        Cell cell = timed.read(Set.of("default/long/-/a"), patiently()).get("default/long/-/a");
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
        for (Change sent : List.of(change, change.asFence())) {
            assertThatThrownBy(() -> timed.apply(sent, patiently())).isInstanceOf(OutcomeUnknownException.class);
        }
        pair.kill(0);
        pair.promote();

        assertThat(counters.atomicLong("a").increment()).isEqualTo(2);
        assertThat(borrowing.read(Set.of(cell.key()), patiently())).hasSize(1);
    }
}
