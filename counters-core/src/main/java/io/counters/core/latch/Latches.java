package io.counters.core.latch;

import io.counters.CounterKind;
import io.counters.DistributedCountDownLatch;
import io.counters.DistributedCountUpDownLatch;
import io.counters.LatchAlreadyExistsException;
import io.counters.LatchDescription;
import io.counters.LatchLevel;
import io.counters.LatchNotFoundException;
import io.counters.LatchOptions;
import io.counters.core.call.Call;
import io.counters.core.store.CopyTag;
import io.counters.core.store.Expiry;
import io.counters.core.store.Keys;
import io.counters.core.store.Site;
import io.counters.core.text.Subject;
import io.counters.core.text.Text;
import io.counters.core.write.Engine;
import io.counters.core.write.Operation;
import io.counters.spi.Cell;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One client's latches: finds them by name, creates them and removes them. */
public final class Latches {

    private final Engine engine;
    private final Zeros zeros;
    private final Waiters waiters;
    private final String site;
    private final boolean siteIsExplicit;

    public Latches(Engine engine, Subject namespace, boolean siteIsExplicit, Duration pollInterval) {
        this.engine = engine;
        this.zeros = new Zeros(engine.context());
        this.waiters = new Waiters(engine, namespace, zeros, pollInterval);
        this.site = engine.site().name();
        this.siteIsExplicit = siteIsExplicit;
    }

    private Latches(Engine view, Latches client) {
        this.engine = view;
        this.zeros = client.zeros;
        this.waiters = client.waiters;
        this.site = client.site;
        this.siteIsExplicit = client.siteIsExplicit;
    }

    /** Returns the same latches, for the calls of a view. */
    public Latches through(Engine view) {
        return new Latches(view, this);
    }

    public DistributedCountDownLatch countDown(String name) {
        return new LatchHandle(engine, waiters, subject(name), this::require);
    }

    public DistributedCountUpDownLatch upDown(String name) {
        return new UpDownHandle(
                engine,
                waiters,
                subject(name),
                call -> require(call).thenApply(latch -> {
                    if (!latch.definition().upDown()) {
                        throw new LatchNotFoundException(
                                call.describe("it is a count-down latch, not an up-down one; use getCountDownLatch"));
                    }
                    return latch;
                }));
    }

    public DistributedCountDownLatch createCountDown(String name, long count, LatchOptions options, boolean mayJoin) {
        Definition wanted = define(false, count, options);
        Latch latch = create(name, wanted, found -> mayJoin && found.hasShapeOf(wanted) && found.count() == count);
        return new LatchHandle(engine, waiters, latch.subject(), call -> CompletableFuture.completedFuture(latch));
    }

    /** With no count, it starts at zero and joins a latch that started at any. */
    public DistributedCountUpDownLatch createUpDown(String name, OptionalLong count, LatchOptions options) {
        Definition wanted = define(true, count.orElse(0), options);
        Latch latch =
                create(name, wanted, found -> found.hasShapeOf(wanted) && found.count() == count.orElse(found.count()));
        return new UpDownHandle(engine, waiters, latch.subject(), call -> CompletableFuture.completedFuture(latch));
    }

    private Definition define(boolean upDown, long count, LatchOptions options) {
        return Definition.wanted(upDown, count, options, site, siteIsExplicit);
    }

    private Latch create(String name, Definition wanted, Predicate<Definition> mayJoin) {
        String creator = engine.context().token();
        String key = key(wanted.level(), name);
        return engine.calls().blocking(subject(name), "create", call -> {
            Latch latch = findLive(call).orElseGet(() -> {
                Operation<Cell> open = Operation.open(now -> wanted.blank(key, creator, now));
                return latch(engine.calls().join(call, engine.queues().submit(call, key, open)), wanted.level());
            });
            if (!Definition.wasCreatedBy(latch.head(), creator) && !mayJoin.test(latch.definition())) {
                throw new LatchAlreadyExistsException(call.describe("the name is taken by one " + latch.definition()
                        + "; join it with getOrCreate and the same settings, or delete it first"));
            }
            return latch;
        });
    }

    /** Blocks. An expired XDC or sharded latch is removed, whichever site's it is, since its name is wanted. */
    private Optional<Latch> findLive(Call call) {
        return engine.calls().join(call, find(call)).filter(latch -> {
            boolean live = whole(call, latch).isLive(call);
            if (!live) {
                latch.delete(call.aside());
            }
            return live;
        });
    }

    private CompletableFuture<Optional<Latch>> find(Call call) {
        return find(call, LatchLevel.DC)
                .thenCompose(
                        own -> own.isPresent() ? CompletableFuture.completedFuture(own) : find(call, LatchLevel.XDC));
    }

    private CompletableFuture<Optional<Latch>> find(Call call, LatchLevel level) {
        return engine.queues()
                .prepare(call, key(level, call.subject().name()), Operation.find())
                .thenApply(found -> found.map(cell -> latch(cell, level)));
    }

    private CompletableFuture<Latch> require(Call call) {
        return find(call)
                .thenApply(found -> found.map(latch -> whole(call, latch)))
                // A head does not show its latch's expiry, and a handle must not be tied to a latch that is over.
                .thenCompose(found -> found.filter(Latch::mayBeOver).isPresent()
                        ? engine.calls().job(call, () -> found.filter(latch -> latch.isLive(call)))
                        : CompletableFuture.completedFuture(found))
                .thenApply(found -> found.orElseThrow(() -> new LatchNotFoundException(call.describe("site "
                        + Text.quoted(site) + " has no such latch: it is not created yet, has expired or was deleted."
                        + " If its creator is still to come, try again"))));
    }

    private static Latch whole(Call call, Latch latch) {
        if (isHalfCopied(latch.head(), latch.definition().level())) {
            throw new LatchNotFoundException(call.describe("a copy has not finished writing it; finish the copy"));
        }
        return latch;
    }

    /**
     * A copy writes the head before its shards or parts, without which the latch may look open or expired, and their
     * values before their tasks, which until then would count a second time.
     */
    private static boolean isHalfCopied(Cell head, LatchLevel level) {
        return CopyTag.isBeingCopied(head) && (level == LatchLevel.XDC || Definition.isSharded(head));
    }

    private Latch latch(Cell head, LatchLevel level) {
        Subject subject = subject(Keys.address(head).name());
        Definition definition = Definition.of(head, level);
        Latch latch;
        if (level == LatchLevel.XDC) {
            latch = new SpanningLatch(engine, subject, head, definition, site);
        } else if (definition.shards() > 1) {
            latch = new ShardedLatch(engine, subject, head, definition);
        } else {
            latch = new SiteLatch(engine, zeros, subject, head, definition);
        }
        zeros.found(latch);
        return latch;
    }

    private String key(LatchLevel level, String name) {
        return level == LatchLevel.DC
                ? engine.keys().of(Keys.Kind.LATCH, site, name)
                : engine.keys().of(Keys.Kind.XDC_LATCH, name);
    }

    public LatchDescription describe(String name) {
        return engine.calls()
                .sync(subject(name), "describe", call -> require(call).thenCompose(latch -> latch.describe(call)));
    }

    public void delete(String name) {
        engine.calls().blocking(subject(name), "delete", call -> {
            Optional<Latch> found = engine.calls().join(call, find(call));
            found.ifPresent(latch -> {
                latch.delete(call);
                waiters.urge(latch);
            });
            return found;
        });
    }

    /** Lists the latches that this site can use. */
    public Stream<String> list(String prefix) {
        return Stream.concat(list(LatchLevel.DC, prefix), list(LatchLevel.XDC, prefix));
    }

    private Stream<String> list(LatchLevel level, String prefix) {
        return engine.listings().of("list", key(level, prefix), head -> {
            if (isHalfCopied(head, level)) {
                return Optional.empty();
            }
            boolean headTells = level == LatchLevel.DC && !isShardedAndMayBeOver(head);
            boolean live = headTells ? !Expiry.hasPassed(head, engine.context().now()) : isLive(latch(head, level));
            return live ? Optional.of(Keys.address(head).name()) : Optional.empty();
        });
    }

    /** Looking at an XDC or sharded latch is also what expires it. */
    private boolean isLive(Latch latch) {
        return engine.calls().blocking(latch.subject(), "list", latch::isLive);
    }

    /** Returns whether this is the head of a sharded latch, and it takes the shards to tell that it is live. */
    public boolean isShardedAndMayBeOver(Cell head) {
        return Definition.isSharded(head) && latch(head, LatchLevel.DC).mayBeOver();
    }

    /** Returns what the keys of this site's DC latches start with. Another site's may be fresher than they look. */
    public String ownPrefix() {
        return key(LatchLevel.DC, "");
    }

    /** Expires an XDC or sharded latch if it is due, and returns whether its head went. */
    public boolean sweepHead(Cell head) {
        Latch latch = latch(head, Keys.Kind.LATCH.includes(head.key()) ? LatchLevel.DC : LatchLevel.XDC);
        return engine.calls().blocking(latch.subject(), "sweep", call -> {
            boolean due = !latch.isLive(call) && latch.definition().home().equals(site);
            if (due) {
                // Looking at it removed it only if the store let it.
                latch.delete(call);
            }
            return due;
        });
    }

    /** Returns whether the XDC latch with this head has a lifetime. */
    public static boolean canExpire(Cell head) {
        return Definition.of(head, LatchLevel.XDC).lifetime().isPresent();
    }

    /** Returns whether this site created the XDC latch with this head. */
    public static boolean isAtHome(Cell head, Site site) {
        return Definition.homeOf(head).equals(site.name());
    }

    /** Removes this site's XDC part or shard if its latch is gone and it {@code mayGo}, and returns whether it did. */
    public boolean sweepPart(Cell part, Predicate<Cell> mayGo) {
        String name = Keys.address(part).name();
        LatchLevel level = Keys.Kind.LATCH_SHARD.includes(part.key()) ? LatchLevel.DC : LatchLevel.XDC;
        return engine.calls().blocking(subject(name), "sweep", call -> {
            boolean orphan = engine.cells()
                            .stored(call, key(level, name))
                            .filter(head -> Parts.belongsTo(part, head))
                            .isEmpty()
                    && mayGo.test(part);
            if (orphan) {
                engine.cells().delete(call, part);
            }
            return orphan;
        });
    }

    private static Subject subject(String name) {
        return Subject.of(CounterKind.LATCH, name);
    }
}
