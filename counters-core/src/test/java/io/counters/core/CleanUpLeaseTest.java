package io.counters.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.spi.Cell;
import io.counters.spi.Change;
import io.counters.spi.Page;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who cleans, when, and by whose clock. */
class CleanUpLeaseTest extends CleanUpSubject {
    private static final Duration YEAR = Duration.ofDays(365);

    private static boolean listsLongs(String method, Object[] arguments) {
        return method.equals("readableCells") && arguments[0].equals("ns/long/");
    }

    private Member cleanerThatNotes(List<Cell> listed) {
        return cleanerThrough((method, arguments, request) -> {
            Object answer = request.call();
            if (listsLongs(method, arguments)) {
                ((Page<?>) answer).items().forEach(cell -> listed.add((Cell) cell));
            }
            return answer;
        });
    }

    private void putPermanent(int count) {
        IntStream.range(0, count).forEach(i -> put("long/-/a" + i, Map.of(), Optional.empty()));
    }

    private void putLiveForADay() {
        put("long/-/live", Map.of(), Optional.of(now().plus(Duration.ofDays(1))));
    }

    @Test
    void aClientMakesNoRequestInItsFirstIntervalNorAfterItIsClosedNorWithCleanUpOff() {
        AtomicInteger requests = new AtomicInteger();
        Member off = member(DistributedCounters.Builder::noCleanUp);
        Member member = cleanerThrough((method, arguments, request) -> {
            requests.incrementAndGet();
            return request.call();
        });

        time.pass(Duration.ofMinutes(10).minusMillis(1));
        assertThat(requests).hasValue(0);

        minutesPass(5);
        member.counters().close();
        assertThat(requests.getAndSet(0)).isPositive();
        minutesPass(60);
        assertThat(requests).hasValue(0);
        assertThat(off.registry().find("counters.store.requests").timers()).isEmpty();
    }

    @Test
    void oneOfManyCleansAndAllReportItsProgressButNoCalls() {
        List<Member> members = Stream.generate(this::cleaner).limit(5).toList();
        assertThat(members.get(0).gauge("last.pass")).isNaN();
        for (int i = 0; i < 4; i++) {
            putExpired("n" + i);
            minutesPass(20);
        }

        assertThat(members).map(member -> member.count("removed")).containsExactlyInAnyOrder(4.0, 0.0, 0.0, 0.0, 0.0);
        double seconds = (double) now().getEpochSecond();
        assertThat(members).allSatisfy(member -> {
            assertThat(member.gauge("last.pass")).isBetween(seconds - 900, seconds);
            assertThat(member.gauge("last.step")).isBetween(member.gauge("last.pass"), seconds);
            assertThat(member.registry().find("counters.calls").timers()).isEmpty();
        });
    }

    @Test
    void aRivalCarriesOnFromWhereTheHolderDied() {
        putPermanent(20_000);
        putExpired("z");
        List<Cell> byFirst = Collections.synchronizedList(new ArrayList<>());
        List<Cell> bySecond = Collections.synchronizedList(new ArrayList<>());
        Member first = cleanerThatNotes(byFirst);
        minutesPass(1);
        cleanerThatNotes(bySecond);

        minutesPass(30);
        first.counters().close();
        assertThat(byFirst).hasSizeBetween(3_000, 10_000);
        assertThat(bySecond).isEmpty();

        minutesPass(7);
        assertThat(bySecond).isNotEmpty();
        assertThat(bySecond.get(0).key())
                .isGreaterThan(byFirst.get(byFirst.size() - 1_001).key());
        minutesPass(70);
        assertThat(names("long")).hasSize(20_000);
    }

    @Test
    void clientsThatEachLiveAQuarterOfAnHourGetThroughALongScanBetweenThem() {
        putPermanent(4_000);
        putExpired("z");

        for (int i = 0; i < 8; i++) {
            Member member = cleaner();
            minutesPass(15);
            member.counters().close();
        }

        assertThat(names("long")).hasSize(4_000);
    }

    @ParameterizedTest(name = "rejected outright: {0}")
    @ValueSource(booleans = {true, false})
    void aCursorThatTheStoreCannotUseRestartsItsScan(boolean rejected) {
        putExpired("n");
        put("clean-up/-/default", Map.of("progress", "- - long,0,open,0,stale", "holder", "?"), Optional.empty());
        cleanerThrough((method, arguments, request) -> {
            if (listsLongs(method, arguments) && arguments[1].equals(Optional.of("stale"))) {
                throw rejected ? new StoreRejectedException("no such cursor") : new NumberFormatException();
            }
            return request.call();
        });

        minutesPass(20);

        assertThat(names("long")).isEmpty();
    }

    @Test
    void aFastClockThatHoldsTheLeaseGoesByTheOthersStamps() {
        putLiveForADay();
        putExpired("old");
        Member fast = cleanerSkewedBy(YEAR);
        minutesPass(1);
        cleaner();

        minutesPass(120);

        assertThat(fast.count("removed")).isOne();
        assertThat(names("long")).containsExactly("live");
    }

    @Test
    void aFastClockTakesNothingLiveWhileItsOnlyPeerIsReplaced() {
        putLiveForADay();
        Member old = cleaner();
        minutesPass(1);
        Member fast = cleanerSkewedBy(YEAR);
        minutesPass(30);

        old.counters().close();
        putExpired("old");
        minutesPass(20);
        cleaner();
        minutesPass(120);

        assertThat(fast.count("removed")).isOne();
        assertThat(names("long")).containsExactly("live");
    }

    @Test
    void aLongOutageGivesFewErrorsAndDoesNotFreeAFastClock() {
        putLiveForADay();
        AtomicBoolean down = new AtomicBoolean();
        Interceptor outage = (method, arguments, request) -> {
            if (down.get()) {
                throw new StoreUnavailableException("down");
            }
            return request.call();
        };
        Member fast = member(builder -> builder.store(through(outage)).clock(time.clock(YEAR)));
        minutesPass(1);
        Member peer = cleaner();
        minutesPass(20);

        peer.counters().close();
        // A stamp that was first seen after the outage would hold clean-up back by the outage's length.
        minutesPass(3);
        down.set(true);
        minutesPass(75);
        down.set(false);
        putExpired("old");
        minutesPass(20);

        assertThat(names("long")).containsExactly("live");
        assertThat(fast.errors()).hasSizeBetween(1, 8).hasOnlyElementsOfType(StoreUnavailableException.class);
    }

    @Test
    void withNoLeaseNothingIsRemoved() {
        putExpired("old");
        Member member = cleanerThrough((method, arguments, request) -> {
            if (method.equals("apply") && ((Change) arguments[0]).key().contains("/clean-up/")) {
                throw new StoreRejectedException("the store is full");
            }
            return request.call();
        });

        minutesPass(19);

        assertThat(names("long")).containsExactly("old");
        assertThat(member.errors()).singleElement().asString().contains("clean-up failed", "the store is full");
    }

    @ParameterizedTest(name = "it starts first: {0}")
    @ValueSource(booleans = {true, false})
    void oneSlowClockAmongThreeHoldsNothingUp(boolean first) {
        for (int i = 0; i < 3; i++) {
            cleanerSkewedBy(i == (first ? 0 : 2) ? YEAR.negated() : Duration.ZERO);
            minutesPass(1);
        }
        putExpired("old");

        minutesPass(90);

        assertThat(names("long")).isEmpty();
    }

    @Test
    void theOnlyPeersSlowClockHoldsCleanUpBackUntilAnHourAfterItsDeath() {
        putExpired("old");
        cleaner();
        minutesPass(1);
        Member slow = cleanerSkewedBy(YEAR.negated());
        minutesPass(30);

        slow.counters().close();
        minutesPass(50);
        assertThat(names("long")).containsExactly("old");

        minutesPass(25);
        assertThat(names("long")).isEmpty();
    }

    @Test
    void aHolderThatCleansOnlyLatchesKeepsThePlaceAmongTheCounters() {
        putPermanent(8_000);
        putExpired("z");
        member(builder -> builder.site("east"));

        for (int i = 0; i < 6; i++) {
            Member shared = member(builder -> builder.site("east").cleanUpShared());
            minutesPass(22);
            shared.counters().close();
        }

        assertThat(names("long").size()).isEqualTo(8_000);
    }
}
