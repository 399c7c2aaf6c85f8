package io.counters.datastore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.cloud.datastore.Datastore;
import com.google.cloud.datastore.Entity;
import com.google.common.io.Resources;
import com.google.datastore.v1.LookupResponse;
import com.google.protobuf.TextFormat;
import io.counters.Counters;
import io.counters.ShardedCounter;
import io.counters.StoreUnavailableException;
import io.counters.core.DistributedCounters;
import io.counters.servers.DeadEnd;
import io.counters.servers.FaultyProxy;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DatastoreCountersTest {
    private final String kind = Emulator.newKind();

    @ParameterizedTest
    @EnumSource
    void collidingClientsThatLoseRepliesGetEachValueOnce(Emulator emulator) {
        try (FaultyProxy proxy = FaultyProxy.to(emulator.server())) {
            proxy.dropOneReplyIn(10, 1);
            List<CompletableFuture<List<Long>>> clients = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> fortyIncrements(emulator.server().uri(proxy)), task -> new Thread(task).start()))
                    .limit(3)
                    .toList();

            assertThat(clients.stream()
                            .flatMap(client -> client.join().stream())
                            .sorted())
                    .isEqualTo(LongStream.rangeClosed(1, 120).boxed().toList());
            assertThat(proxy.droppedReplies()).isPositive();
        }
        try (Counters counters = at(emulator.server().uri()).build()) {
            assertThat(counters.atomicLong("orders").get()).isEqualTo(120);
        }
    }

    @Test
    void aSilentServerFailsTheCallNamingStoreCounterAndCause() {
        try (DeadEnd end = DeadEnd.silentSocket();
                Counters counters = at("datastore://shop?emulator=" + end.address())
                        .timeout(Duration.ofMillis(500))
                        .build()) {
            assertThatThrownBy(() -> counters.atomicLong("orders").increment())
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasMessageContainingAll("datastore://shop", "orders", "in time");
        }
    }

    @Test
    void aShardCountEditedInTheConsoleTakesEffect() {
        Datastore console = Emulator.PESSIMISTIC.client();
        try (Counters counters = at(Emulator.PESSIMISTIC.server().uri()).build()) {
            ShardedCounter views = counters.shardedCounter("views");
            views.add(5, "first");
            Entity head = console.get(console.newKeyFactory().setKind(kind).newKey("/default/sharded/-/views"));

            console.put(Entity.newBuilder(head).set("value", 12).build());

            await().atMost(Duration.ofSeconds(30)).until(() -> views.shards() == 12);
            views.add(2);
            assertThat(views.add(5, "first")).isFalse();
            assertThat(views.sum()).isEqualTo(7);
            assertThat(console.get(head.getKey()).getLong("value")).isEqualTo(12);
        }
    }

    @Test
    void recordedDataOfFormatOneOpensWhole() throws Exception {
        String recorded = Resources.toString(Resources.getResource("format-1.textproto"), UTF_8);
        Emulator.PESSIMISTIC
                .client()
                .put(TextFormat.parse(recorded, LookupResponse.class).getFoundList().stream()
                        .map(found -> Entity.fromPb(found.getEntity()))
                        .toArray(Entity[]::new));

        try (Counters counters = DistributedCounters.builder()
                .uri(Emulator.PESSIMISTIC.server().uri())
                .option("kind", "Recorded")
                .clock(Clock.fixed(Steps.NOW.plusSeconds(60), ZoneOffset.UTC))
                .build()) {
            assertThat(counters.atomicLong("orders").add(5, "request-1")).isEqualTo(105);
            assertThat(counters.atomicLong("orders").increment()).isEqualTo(107);
            assertThat(counters.idSequence("invoices", 10).next()).isEqualTo(11);
            ShardedCounter views = counters.shardedCounter("views");
            assertThat(views.add(7, "visit-1")).isFalse();
            assertThat(views.shards()).isEqualTo(4);
            assertThat(views.sum()).isEqualTo(10);
            var latch = counters.getCountDownLatch("batch");
            assertThat(latch.finishedTasks()).containsExactlyInAnyOrder("a", "b");
            assertThat(latch.countDown("a")).isFalse();
            assertThat(latch.getCount()).isEqualTo(1);
            assertThat(latch.countDown("c")).isTrue();
            assertThat(latch.await(Duration.ofSeconds(10))).isTrue();
        }
    }

    private List<Long> fortyIncrements(String uri) {
        try (Counters counters = at(uri).timeout(Duration.ofSeconds(60)).build()) {
            return Stream.generate(counters.atomicLong("orders")::increment)
                    .limit(40)
                    .toList();
        }
    }

    private DistributedCounters.Builder at(String uri) {
        return DistributedCounters.builder().uri(uri).option("kind", kind);
    }
}
