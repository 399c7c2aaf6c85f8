package io.counters.simulation;

import static io.counters.HoldState.CONFIRMED;
import static io.counters.HoldState.HELD;
import static io.counters.HoldState.LAPSED;
import static io.counters.HoldState.REFUSED;
import static io.counters.HoldState.RELEASED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.counters.HoldState;
import io.counters.history.Violation;
import io.counters.simulation.StockCall.InForce;
import io.counters.simulation.StockCall.Level;
import io.counters.simulation.StockCall.Method;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** The models of a stock of three and of a quota of three a second, on calls that take no time and clocks that agree. */
class ModelsTest {
    private static final long RETENTION = 10_000;
    private static final Refill WINDOW = Refill.Periods.ofLength(1_000);
    private static final Refill BUCKET = new Refill.Evenly(1_000, 0.003, 0.003, 0);

    @Test
    void aStockIsNotOversoldAndRefusesOnlyWhatItLacks() {
        assertThat(fits(hold(1, "a", HELD, 501), hold(2, "b", REFUSED, 0))).isTrue();
        assertThat(fits(hold(1, "a", HELD, 501), hold(2, "b", HELD, 502))).isFalse();
        assertThat(fits(hold(1, "a", REFUSED, 0))).isFalse();
        assertThat(fits(hold(1, "a", HELD, 501), hold(501, "b", REFUSED, 0))).isFalse();
    }

    @Test
    void aStockIsConserved() {
        StockCall held = hold(1, "a", HELD, 501);
        StockCall sold = on(2, Method.CONFIRM, CONFIRMED, 0);

        assertThat(fits(held, sold, level(900, 1, 2))).isTrue();
        assertThat(fits(held, sold, level(900, 3, 2))).isFalse();
        assertThat(fits(held, sold, level(900, 3, 0))).isFalse();
    }

    @Test
    void aHoldHasOneEnding() {
        StockCall held = hold(1, "a", HELD, 501);
        StockCall sold = on(2, Method.CONFIRM, CONFIRMED, 0);

        assertThat(fits(held, sold, on(3, Method.RELEASE, CONFIRMED, 0))).isTrue();
        assertThat(fits(held, sold, on(3, Method.RELEASE, RELEASED, 0))).isFalse();
        assertThat(fits(held, sold, on(900, Method.LOOK_UP, LAPSED, 501))).isFalse();
    }

    @Test
    void aLapseIsNeitherEarlyNorLate() {
        StockCall held = hold(1, "a", HELD, 601);

        assertThat(fits(held, on(601, Method.CONFIRM, LAPSED, 601))).isTrue();
        assertThat(fits(held, on(600, Method.CONFIRM, LAPSED, 601))).isFalse();
        assertThat(fits(held, on(601, Method.CONFIRM, CONFIRMED, 0))).isFalse();
        assertThat(fits(hold(1, "a", HELD, 500))).isFalse();
        assertThat(fits(hold(1, "a", HELD, 602))).isFalse();
    }

    @Test
    void aQuotaThatRefusesEverythingFails() {
        assertThat(faultOf(WINDOW, refused(1, 0, 999))).contains("charged too much");
        assertThat(faultOf(BUCKET, refused(1, 3, 1))).contains("without a reason");
    }

    @Test
    void aQuotaIsNotExceeded() {
        assertThat(faultOf(WINDOW, allowed(1, "", 1), allowed(1_000, "", 1))).isEmpty();
        assertThat(faultOf(WINDOW, allowed(1, "", 1), allowed(999, "", 0))).contains("exceeded");
        assertThat(faultOf(BUCKET, allowed(1, "", 1), allowed(335, "", 0))).isEmpty();
        assertThat(faultOf(BUCKET, allowed(1, "", 1), allowed(334, "", 0))).contains("exceeded");
    }

    @Test
    void aKeyIsChargedOnceAlsoInALaterWindow() {
        assertThat(faultOf(WINDOW, allowed(1, "k", 1), allowed(1_001, "k", 3))).isEmpty();
        assertThat(faultOf(WINDOW, allowed(1, "k", 1), allowed(1_001, "k", 1))).contains("charged too much");
    }

    @Test
    void theWaitBeforeARetryIsExact() {
        assertThat(faultOf(WINDOW, allowed(1, "", 1), refused(100, 1, 900))).isEmpty();
        assertThat(faultOf(WINDOW, allowed(1, "", 1), refused(100, 1, 899))).contains("too short");
        assertThat(faultOf(WINDOW, allowed(1, "", 1), refused(100, 1, 901))).contains("too long");
    }

    private static Span at(long millis) {
        return new Span(2 * millis, 2 * millis + 1, millis, millis);
    }

    /** It asks for two, for half a second. */
    private static StockCall hold(long millis, String id, HoldState state, long lapsesAt) {
        return stockCall(millis, new StockCall.Request(Method.HOLD, id, 2, 500), inForce(state, lapsesAt));
    }

    private static StockCall on(long millis, Method method, HoldState state, long lapsesAt) {
        return stockCall(millis, new StockCall.Request(method, "a", 0, 0), inForce(state, lapsesAt));
    }

    private static StockCall level(long millis, long available, long confirmed) {
        var level = new Level(available, 0, confirmed, OptionalLong.empty());
        return stockCall(millis, new StockCall.Request(Method.LEVEL, "", 0, 0), level);
    }

    private static StockCall stockCall(long millis, StockCall.Request request, StockCall.Reply reply) {
        return new StockCall(request, at(millis), Optional.of(reply));
    }

    private static InForce inForce(HoldState state, long lapsesAt) {
        return new InForce(state, 2, lapsesAt == 0 ? OptionalLong.empty() : OptionalLong.of(lapsesAt));
    }

    private static boolean fits(StockCall... calls) {
        var order = new StockOrder(List.of(calls));
        return catchThrowableOfType(Violation.class, () -> order.check(StockModel.of(3, RETENTION))) == null;
    }

    private static QuotaCall allowed(long millis, String key, long remaining) {
        return quotaCall(millis, key, new QuotaCall.Reply(true, remaining, OptionalLong.empty()));
    }

    private static QuotaCall refused(long millis, long remaining, long retryAfter) {
        return quotaCall(millis, "", new QuotaCall.Reply(false, remaining, OptionalLong.of(retryAfter)));
    }

    /** It asks for two. */
    private static QuotaCall quotaCall(long millis, String key, QuotaCall.Reply reply) {
        return new QuotaCall(new QuotaCall.Request(3, 2, key), at(millis), Optional.of(reply));
    }

    private static String faultOf(Refill refill, QuotaCall... calls) {
        var model = new QuotaModel(refill, RETENTION, List.of(calls), List.of());
        Violation fault = catchThrowableOfType(Violation.class, model::check);
        return fault == null ? "" : fault.getMessage();
    }
}
