package io.counters.datastore;

import com.google.datastore.v1.CommitRequest;
import com.google.datastore.v1.CommitResponse;
import com.google.datastore.v1.CompositeFilter;
import com.google.datastore.v1.EntityResult;
import com.google.datastore.v1.Filter;
import com.google.datastore.v1.Key;
import com.google.datastore.v1.KindExpression;
import com.google.datastore.v1.LookupRequest;
import com.google.datastore.v1.LookupResponse;
import com.google.datastore.v1.Mutation;
import com.google.datastore.v1.MutationResult;
import com.google.datastore.v1.PropertyFilter;
import com.google.datastore.v1.PropertyReference;
import com.google.datastore.v1.Query;
import com.google.datastore.v1.QueryResultBatch;
import com.google.datastore.v1.QueryResultBatch.MoreResultsType;
import com.google.datastore.v1.ReadOptions;
import com.google.datastore.v1.RunQueryRequest;
import com.google.datastore.v1.TransactionOptions;
import com.google.datastore.v1.Value;
import com.google.protobuf.ByteString;
import com.google.protobuf.Int32Value;
import io.counters.OutcomeUnknownException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Deadline;
import io.counters.spi.Page;
import io.counters.support.Batches;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * Lookups, commits and queries within the service's limits. An empty body is a valid protocol buffer, so each reply is
 * checked to answer its request.
 */
final class Entities {
    private static final int MOST_KEYS = 1_000;
    // One commit deletes a page, and 500 mutations are safe in every concurrency mode.
    private static final int PAGE = 500;

    private final Keys keys;
    private final Requests requests;

    Entities(Keys keys, Requests requests) {
        this.keys = keys;
        this.requests = requests;
    }

    /** Makes a mutation fail its whole commit, unless the entity still has this version. */
    static Mutation atVersion(long version, Mutation.Builder mutation) {
        return mutation.setBaseVersion(version)
                .setConflictResolutionStrategy(Mutation.ConflictResolutionStrategy.FAIL)
                .build();
    }

    /** Returns those of the entities that exist, in any order, all as of one moment. */
    List<EntityResult> lookup(List<Key> wanted, Deadline deadline) {
        requests.requireOpen();
        List<EntityResult> found = new ArrayList<>();
        var next = LookupRequest.newBuilder().setProjectId(keys.project()).setDatabaseId(keys.database());
        for (List<Key> left : Batches.split(wanted, MOST_KEYS)) {
            while (!left.isEmpty()) {
                LookupRequest request = next.clearKeys().addAllKeys(left).build();
                LookupResponse reply = requests.read(rpc -> rpc.lookup(request), deadline);
                if (reply.getFoundCount() + reply.getMissingCount() + reply.getDeferredCount() != left.size()) {
                    throw new StoreUnavailableException("the reply to a lookup is incomplete");
                }
                found.addAll(reply.getFoundList());
                left = reply.getDeferredList();
                if (reply.hasReadTime() && !next.hasReadOptions()) {
                    // Else a deferred cell could be newer than the marks that were found missing.
                    next.setReadOptions(ReadOptions.newBuilder().setReadTime(reply.getReadTime()));
                }
            }
        }
        return found;
    }

    /** Commits all or nothing, in a transaction that begins and ends within the request. */
    Commit commit(List<Mutation> mutations, Deadline deadline) {
        CommitRequest request = CommitRequest.newBuilder()
                .setProjectId(keys.project())
                .setDatabaseId(keys.database())
                .setMode(CommitRequest.Mode.TRANSACTIONAL)
                .setSingleUseTransaction(
                        TransactionOptions.newBuilder().setReadWrite(TransactionOptions.ReadWrite.getDefaultInstance()))
                .addAllMutations(mutations)
                .build();
        return requests.write(rpc -> confirmed(rpc.commit(request), mutations), deadline);
    }

    private static Commit.Stored confirmed(CommitResponse reply, List<Mutation> mutations) {
        List<MutationResult> results = reply.getMutationResultsList();
        if (results.size() != mutations.size() || results.stream().anyMatch(MutationResult::getConflictDetected)) {
            throw new OutcomeUnknownException("the reply to a commit does not confirm every write");
        }
        return new Commit.Stored(results.get(0).getVersion());
    }

    /** Returns a page in key order, which needs no composite index. */
    Page<EntityResult> page(Keys.Range range, Optional<String> cursor, Deadline deadline) {
        Query.Builder query = Query.newBuilder()
                .addKind(KindExpression.newBuilder().setName(range.kind()))
                .setFilter(Filter.newBuilder()
                        .setCompositeFilter(CompositeFilter.newBuilder()
                                .setOp(CompositeFilter.Operator.AND)
                                .addFilters(keyIs(PropertyFilter.Operator.GREATER_THAN_OR_EQUAL, range.from()))
                                .addFilters(keyIs(PropertyFilter.Operator.LESS_THAN, range.before()))))
                .setLimit(Int32Value.of(PAGE));
        cursor.ifPresent(text ->
                query.setStartCursor(ByteString.copyFrom(Base64.getDecoder().decode(text))));
        RunQueryRequest request = RunQueryRequest.newBuilder()
                .setProjectId(keys.project())
                .setDatabaseId(keys.database())
                .setPartitionId(keys.partition())
                .setQuery(query)
                .build();
        QueryResultBatch batch =
                requests.read(rpc -> rpc.runQuery(request), deadline).getBatch();
        if (batch.getMoreResults() == MoreResultsType.MORE_RESULTS_TYPE_UNSPECIFIED) {
            throw new StoreUnavailableException("the reply to a query is incomplete");
        }
        List<EntityResult> items = batch.getEntityResultsList().stream()
                .takeWhile(result -> range.wanted().test(result.getEntity().getKey()))
                .toList();
        // The service may stop short of the limit, and an emulator claims more results when there are none.
        boolean more = items.size() == PAGE
                || (batch.getMoreResults() == MoreResultsType.NOT_FINISHED
                        && items.size() == batch.getEntityResultsCount());
        String end = Base64.getEncoder().encodeToString(batch.getEndCursor().toByteArray());
        return new Page<>(items, more ? Optional.of(end) : Optional.empty());
    }

    private static Filter keyIs(PropertyFilter.Operator operator, Key key) {
        return Filter.newBuilder()
                .setPropertyFilter(PropertyFilter.newBuilder()
                        .setProperty(PropertyReference.newBuilder().setName("__key__"))
                        .setOp(operator)
                        .setValue(Value.newBuilder().setKeyValue(key)))
                .build();
    }
}
