package io.counters.datastore;

import static io.counters.datastore.Steps.add;
import static io.counters.datastore.Steps.marks;
import static io.counters.datastore.Steps.soon;
import static io.counters.datastore.Steps.stored;
import static io.counters.datastore.Steps.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.datastore.v1.Key;
import com.google.datastore.v1.LookupRequest;
import com.google.datastore.v1.LookupResponse;
import com.google.datastore.v1.QueryResultBatch;
import com.google.datastore.v1.RunQueryRequest;
import com.google.datastore.v1.RunQueryResponse;
import com.google.protobuf.Int32Value;
import com.google.rpc.Code;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.Outcome;
import io.counters.spi.Page;
import io.counters.spi.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceRepliesTest extends BehindFront {
    private Cell cell;

    @BeforeEach
    void createCell() {
        cell = stored(store, "c");
    }

    @ParameterizedTest
    @CsvSource({
        "UNAVAILABLE,        OutcomeUnknown,   StoreUnavailable",
        "DEADLINE_EXCEEDED,  OutcomeUnknown,   StoreUnavailable",
        "INTERNAL,           OutcomeUnknown,   StoreUnavailable",
        "RESOURCE_EXHAUSTED, StoreUnavailable, StoreUnavailable",
        "PERMISSION_DENIED,  StoreRejected,    StoreRejected",
        "UNAUTHENTICATED,    StoreRejected,    StoreRejected",
        "INVALID_ARGUMENT,   StoreRejected,    StoreRejected"
    })
    void anErrorSaysWhetherAWriteMayHaveApplied(Code code, String ofCommit, String ofLookup) throws Exception {
        var commits = new AtomicInteger();
        front.rules.put("commit", request -> {
            commits.incrementAndGet();
            return Front.Reply.of(code);
        });
        front.rules.put("lookup", request -> Front.Reply.of(code));

        assertThatThrownBy(() -> store.apply(add(cell, 1, 1), soon()))
                .isInstanceOf(Class.forName("io.counters." + ofCommit + "Exception"))
                .hasMessageStartingWith(code + ": first line second line");
        assertThatThrownBy(() -> value(store, "c"))
                .isInstanceOf(Class.forName("io.counters." + ofLookup + "Exception"));
        assertThat(commits).hasValue(1);
    }

    @Test
    void anAbortedCommitIsAConflict() {
        front.rules.put("commit", request -> Front.Reply.of(Code.ABORTED));

        assertThat(store.apply(add(cell, 1, 1), soon())).isEqualTo(new Outcome.Conflict());
    }

    @ParameterizedTest
    @CsvSource({"404, StoreRejected", "403, StoreRejected", "429, StoreUnavailable", "502, StoreUnavailable"})
    void aWebPageInPlaceOfAReplyIsSortedByItsStatus(int status, String sort) throws Exception {
        front.rules.put("lookup", request -> Front.Reply.webPage(status));

        assertThatThrownBy(() -> value(store, "c"))
                .isInstanceOf(Class.forName("io.counters." + sort + "Exception"))
                .hasMessageContaining("was " + status);
    }

    @Test
    void aRemovalThatIsRejectedAfterItsFirstCommitDoesNotClaimToHaveWrittenNothing() {
        front.rules.put("runQuery", request -> Front.Reply.of(Code.PERMISSION_DENIED));

        assertThat(store.remove("c", cell.epoch(), soon())).isFalse();
        assertThatThrownBy(() -> store.remove("c", cell.epoch(), soon()))
                .isInstanceOf(StoreRejectedException.class)
                .hasMessageContaining("roles/datastore.user");
    }

    @Test
    void anEmptyReplyIsNeitherSuccessNorAbsence() {
        List.of("commit", "lookup", "runQuery")
                .forEach(method -> front.rules.put(method, request -> new Front.Reply(200, new byte[0])));

        assertThatThrownBy(() -> store.apply(add(cell, 1, 1), soon())).isInstanceOf(OutcomeUnknownException.class);
        assertThatThrownBy(() -> store.read(Set.of("c"), soon())).isInstanceOf(StoreUnavailableException.class);
        assertThatThrownBy(() -> store.cells("", Optional.empty(), soon()))
                .isInstanceOf(StoreUnavailableException.class);
    }

    @Test
    void deferredKeysAreReadAsOfTheFirstReply() {
        other.apply(add(cell, 2, 1, marks("early", 1)), soon());
        var lookups = new AtomicInteger();
        front.rules.put("lookup", bytes -> {
            if (lookups.incrementAndGet() == 3) {
                other.apply(add(cell, 2, 1, marks("late", 1)), soon());
            }
            LookupRequest request = LookupRequest.parseFrom(bytes);
            List<Key> deferred = new ArrayList<>(request.getKeysList());
            Key last = deferred.remove(deferred.size() - 1);
            byte[] one = request.toBuilder().clearKeys().addKeys(last).build().toByteArray();
            var reply = LookupResponse.newBuilder()
                    .mergeFrom(front.forward("lookup", one).body());
            return new Front.Reply(200, reply.addAllDeferred(deferred).build().toByteArray());
        });

        Snapshot found = store.snapshot("c", Set.of("early0", "late0"), soon()).orElseThrow();

        assertThat(lookups).hasValue(3);
        assertThat(found.marks()).containsOnlyKeys("early0");
        assertThat(found.cell().value()).isEqualTo(1);
    }

    @Test
    void aQueryThatStopsShortOfItsLimitGoesOn() {
        other.apply(add(cell, 2, 5, marks("m", 5)), soon());
        front.rules.put("runQuery", bytes -> {
            var request = RunQueryRequest.newBuilder().mergeFrom(bytes);
            request.getQueryBuilder().setLimit(Int32Value.of(2));
            var reply = RunQueryResponse.newBuilder()
                    .mergeFrom(front.forward("runQuery", request.build().toByteArray())
                            .body());
            if (reply.getBatch().getEntityResultsCount() == 2) {
                reply.getBatchBuilder().setMoreResults(QueryResultBatch.MoreResultsType.NOT_FINISHED);
            }
            return new Front.Reply(200, reply.build().toByteArray());
        });

        List<Mark> listed = new ArrayList<>();
        Optional<String> cursor = Optional.empty();
        do {
            Page<Mark> page = store.marks("c", cell.epoch(), cursor, soon());
            listed.addAll(page.items());
            cursor = page.next();
        } while (cursor.isPresent());

        assertThat(listed).isEqualTo(marks("m", 5));
    }
}
