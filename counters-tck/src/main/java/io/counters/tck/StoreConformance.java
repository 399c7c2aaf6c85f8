package io.counters.tck;

import io.counters.spi.Store;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;

/**
 * The tests that every store passes: the contract of {@link Store}, and each guarantee of the public API on top of it.
 *
 * <pre>{@code
 * class AcmeConformanceTest extends StoreConformance {
 *     protected Store openStore() {
 *         return AcmeStore.using(server.newClient());
 *     }
 * }
 * }</pre>
 *
 * <p>Each test works under a random key prefix and does not clean up, so use a server that is thrown away afterward.
 * The test tagged {@code large} counts 3,000 tasks, or 100,000 if the system property {@code counters.tck.large} is
 * {@code true}.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class StoreConformance {
    private final SharedStores shared = new SharedStores(this::openStore);

    /** Creates the suite. It opens no store before its first test. */
    protected StoreConformance() {}

    /**
     * Returns a new store on the same server as every other that it returns. The suite opens a few, and closes them.
     *
     * @throws org.opentest4j.TestAbortedException if there is no server, so that every test shows as skipped with that reason
     */
    protected abstract Store openStore();

    @AfterAll
    final void closeSharedStores() {
        shared.close();
    }

    @Nested
    class SpiCells extends CellContract {
        SpiCells() {
            super(shared);
        }
    }

    @Nested
    class SpiChanges extends ChangeContract {
        SpiChanges() {
            super(shared);
        }
    }

    @Nested
    class SpiReceipts extends ReceiptContract {
        SpiReceipts() {
            super(shared);
        }
    }

    @Nested
    class SpiMarks extends MarkContract {
        SpiMarks() {
            super(shared);
        }
    }

    @Nested
    class SpiRemoval extends RemovalContract {
        SpiRemoval() {
            super(shared);
        }
    }

    @Nested
    class SpiScopedScans extends ScopedScanContract {
        SpiScopedScans() {
            super(shared);
        }
    }

    @Nested
    class SpiBatches extends BatchContract {
        SpiBatches() {
            super(shared);
        }
    }

    @Nested
    class SpiClosing extends ClosedStoreContract {
        SpiClosing() {
            super(shared);
        }
    }

    @Nested
    class SpiRaces extends RaceContract {
        SpiRaces() {
            super(shared);
        }
    }

    @Nested
    class SpiWatches extends WatchContract {
        SpiWatches() {
            super(shared);
        }
    }

    @Nested
    class SpiRandomSteps extends StepContract {
        SpiRandomSteps() {
            super(shared);
        }
    }

    @Nested
    class ExactlyOnce extends ExactlyOnceContract {
        ExactlyOnce() {
            super(shared);
        }
    }

    @Nested
    class Timeouts extends TimeoutContract {
        Timeouts() {
            super(shared);
        }
    }

    @Nested
    class Clients extends ClientContract {
        Clients() {
            super(shared);
        }
    }

    @Nested
    class Names extends NameContract {
        Names() {
            super(shared);
        }
    }

    @Nested
    class AtomicLongs extends AtomicLongContract {
        AtomicLongs() {
            super(shared);
        }
    }

    @Nested
    class ManyNames extends ManyNamesContract {
        ManyNames() {
            super(shared);
        }
    }

    @Nested
    class IdempotencyKeys extends IdempotencyContract {
        IdempotencyKeys() {
            super(shared);
        }
    }

    @Nested
    class IdSequences extends IdSequenceContract {
        IdSequences() {
            super(shared);
        }
    }

    @Nested
    class Stocks extends StockContract {
        Stocks() {
            super(shared);
        }
    }

    @Nested
    class Quotas extends QuotaContract {
        Quotas() {
            super(shared);
        }
    }

    @Nested
    class Latches extends LatchContract {
        Latches() {
            super(shared);
        }
    }

    @Nested
    class LatchEndings extends LatchEndingContract {
        LatchEndings() {
            super(shared);
        }
    }

    @Nested
    class LatchFailures extends LatchFailureContract {
        LatchFailures() {
            super(shared);
        }
    }

    @Nested
    class FinalSteps extends FinalStepContract {
        FinalSteps() {
            super(shared);
        }
    }

    @Nested
    class ShardedLatches extends ShardedLatchContract {
        ShardedLatches() {
            super(shared);
        }
    }

    @Nested
    class ExpiryRaces extends ExpiryRaceContract {
        ExpiryRaces() {
            super(shared);
        }
    }

    @Nested
    class LatchWaits extends LatchWaitingContract {
        LatchWaits() {
            super(shared);
        }
    }

    @Nested
    class UpDownLatches extends UpDownLatchContract {
        UpDownLatches() {
            super(shared);
        }
    }

    @Nested
    class CrossSiteLatches extends CrossSiteLatchContract {
        CrossSiteLatches() {
            super(shared);
        }
    }

    @Nested
    class ShardedCounters extends ShardedCounterContract {
        ShardedCounters() {
            super(shared);
        }
    }

    @Nested
    class ShardedExpiry extends ShardedExpiryContract {
        ShardedExpiry() {
            super(shared);
        }
    }

    @Nested
    class CachedSums extends CachedSumContract {
        CachedSums() {
            super(shared);
        }
    }

    @Nested
    class Resets extends ResetContract {
        Resets() {
            super(shared);
        }
    }

    @Nested
    class CleanUp extends CleanUpContract {
        CleanUp() {
            super(shared);
        }
    }

    @Nested
    class Copies extends CopyContract {
        Copies() {
            super(shared);
        }
    }

    @Nested
    class Admin extends AdminContract {
        Admin() {
            super(shared);
        }
    }
}
