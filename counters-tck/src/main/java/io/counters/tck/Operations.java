package io.counters.tck;

import io.counters.CounterKind;
import io.counters.Counters;
import io.counters.CountersAdmin;
import io.counters.DistributedAtomicLong;
import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.IdSequence;
import io.counters.Quota;
import io.counters.QuotaOptions;
import io.counters.ShardedCounter;
import io.counters.Stock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every kind of call that reaches the store and has a timeout. */
final class Operations {
    static final QuotaOptions PLAN = QuotaOptions.perWindow(100, Subject.HOUR);

    private Operations() {}

    /** Returns the calls by their descriptions, each on a counter or latch of this name. */
    static Map<String, Runnable> on(Counters client, String name) {
        DistributedAtomicLong atomic = client.atomicLong(name);
        ShardedCounter sharded = client.shardedCounter(name);
        IdSequence ids = client.idSequence(name, 10);
        DistributedCountDownLatch latch = client.getCountDownLatch(name);
        DistributedCountUpDownLatch upDown = client.getCountUpDownLatch(name);
        Stock stock = client.stock(name);
        Quota quota = client.quota(name, PLAN);
        CountersAdmin admin = client.admin();
        Map<String, Runnable> calls = new LinkedHashMap<>();
        calls.put("start", atomic::start);
        calls.put("get", atomic::get);
        calls.put("increment", atomic::increment);
        calls.put("tryAdd", () -> atomic.tryAdd(1, "key"));
        calls.put("lookUp", () -> atomic.lookUp("key"));
        calls.put("compareAndSet", () -> atomic.compareAndSet(0, 1));
        calls.put("set", () -> atomic.set(1));
        calls.put("addAsync", () -> Subject.resultOf(atomic.addAsync(1)));
        calls.put("next", ids::next);
        calls.put("sharded add", sharded::increment);
        calls.put("sharded keyed addAsync", () -> Subject.resultOf(sharded.addAsync(1, "key")));
        calls.put("sharded lookUp", () -> sharded.lookUp("key"));
        calls.put("sum", sharded::sum);
        calls.put("cachedSum", sharded::cachedSum);
        calls.put("sums", () -> client.sums(List.of(name)));
        calls.put("shards", sharded::shards);
        calls.put("resize", () -> sharded.resize(2));
        calls.put("status", sharded::status);
        calls.put("createCountDownLatch", () -> client.createCountDownLatch(name, 1));
        calls.put("getOrCreateCountUpDownLatch", () -> client.getOrCreateCountUpDownLatch(name));
        calls.put("countDown", latch::countDown);
        calls.put("countDownAsync", () -> Subject.resultOf(latch.countDownAsync("task")));
        calls.put("getCount", latch::getCount);
        calls.put("abort", () -> latch.abort("reason"));
        calls.put("isFinished", () -> latch.isFinished("task"));
        calls.put("finishedTasks", () -> latch.finishedTasks().forEach(task -> {}));
        calls.put("countUp", upDown::countUp);
        calls.put("countUpAll", () -> upDown.countUpAll(List.of("task")));
        calls.put("up-down countDown", () -> upDown.countDown("task"));
        calls.put("pendingTasks", () -> upDown.pendingTasks().forEach(task -> {}));
        calls.put("stock start", stock::start);
        calls.put("level", stock::level);
        calls.put("stock add", () -> stock.add(1, "key"));
        calls.put("hold", () -> stock.hold("id", 1, Subject.HOUR));
        calls.put("confirm", () -> stock.confirm("id"));
        calls.put("release", () -> stock.release("id"));
        calls.put("extend", () -> stock.extend("id", Subject.HOUR));
        calls.put("stock lookUp", () -> stock.lookUp("id"));
        calls.put("tryAcquire", () -> quota.tryAcquire(1));
        calls.put("keyed tryAcquireAsync", () -> Subject.resultOf(quota.tryAcquireAsync(1, "key")));
        calls.put("remaining", quota::remaining);
        calls.put("list", () -> admin.list(CounterKind.LATCH, name).forEach(found -> {}));
        calls.put("describe", () -> admin.describe(CounterKind.SHARDED_COUNTER, name));
        calls.put("describeLatch", () -> admin.describeLatch(name));
        calls.put("describe a stock", () -> admin.describe(CounterKind.STOCK, name));
        calls.put("describeQuota", () -> admin.describeQuota(name));
        calls.put("deleteStock", () -> admin.deleteStock(name));
        calls.put("deleteQuota", () -> admin.deleteQuota(name));
        calls.put("deleteAtomicLong", () -> admin.deleteAtomicLong(name));
        calls.put("deleteIdSequence", () -> admin.deleteIdSequence(name));
        calls.put("deleteLatch", () -> admin.deleteLatch(name));
        calls.put("deleteShardedCounter", () -> Subject.resultOf(admin.deleteShardedCounter(name)));
        calls.put("resetShardedCounter", () -> Subject.resultOf(admin.resetShardedCounter(name)));
        calls.put("setReadOnly", () -> admin.setReadOnly(name, true));
        calls.put("sweep", admin::sweep);
        return calls;
    }
}
