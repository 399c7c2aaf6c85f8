package io.counters.core.cleanup;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.core.cleanup.Lease.State;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LeaseTest {
    private static final Timing TIMING = new Timing(1_000);

    private final Lease ann = new Lease("ann", true, TIMING);
    private final Lease bob = new Lease("bob", true, TIMING);
    private State cell = new State("", "", "");

    private List<Stamp> look(Lease lease, long nanoTime, Optional<Progress> progress) {
        State found = cell;
        cell = lease.plan(Instant.EPOCH, nanoTime, true, progress).next(found);
        return lease.looked(found, cell, nanoTime);
    }

    private List<Stamp> look(Lease lease, long nanoTime) {
        return look(lease, nanoTime, Optional.empty());
    }

    @Test
    void aRivalTakesOverOnlyAfterSeeingNoRenewalForALeaseTime() {
        look(ann, 0);
        look(bob, 5_000);
        look(ann, 5_001);
        look(bob, 6_000);
        look(bob, 6_999);
        assertThat(ann.isOwn(cell)).isTrue();

        look(bob, 7_000);
        assertThat(bob.isOwn(cell)).isTrue();
    }

    @Test
    void aHolderThatWasReplacedSavesNoProgress() {
        Progress progress = Progress.NONE.of(List.of("long"));
        look(ann, 0);
        look(ann, 1, Optional.of(progress));
        look(bob, 0);
        look(bob, 1_000);

        look(ann, 2_000, Optional.of(progress.stepped(Set.of(), Instant.EPOCH)));

        assertThat(bob.isOwn(cell)).isTrue();
        assertThat(Progress.parse(cell.progress())).isEqualTo(progress);
    }

    @Test
    void onlyAStampThatWasSeenToChangeCounts() {
        look(ann, 0);
        assertThat(look(bob, 0)).isEmpty();
        assertThat(look(bob, 1)).isEmpty();
        assertThat(look(ann, 1)).map(Stamp::client).containsExactly("bob");
        assertThat(look(bob, 2)).map(Stamp::client).containsExactly("ann");
    }

    @Test
    void aRivalInACrowdLeavesNoStamp() {
        look(ann, 0);
        look(bob, 0);
        for (int i = 0; i < 5; i++) {
            look(new Lease("client-" + i, true, TIMING), 0);
        }
        State before = cell;

        look(bob, 1);
        assertThat(cell).isEqualTo(before);
        look(bob, 2);
        assertThat(cell.rival()).startsWith("bob ");
    }
}
