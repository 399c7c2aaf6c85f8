package io.counters.bench.parts;

import io.counters.Counters;
import io.counters.Hold;
import io.counters.HoldState;
import io.counters.Stock;
import io.counters.StockLevel;
import io.counters.StockOptions;
import io.counters.bench.clients.Library;
import io.counters.bench.load.Parallel;
import io.counters.bench.load.Score;
import io.counters.bench.load.Stopwatch;
import io.counters.bench.load.Totals;
import io.counters.bench.report.Figure;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;

/** The time of a hold and its confirmation with 100,000 holds outstanding, against that with ten. */
final class ManyHolds {
    private static final int FEW = 10;
    private static final int HOLDS_A_LINE = 10_000;
    private static final long AMOUNT = 1_000_000_000;
    private static final Duration CHECKOUT = Duration.ofMinutes(15);

    /** The outstanding holds lapse evenly over the span that follows this, so none does during a run. */
    private static final Duration FIRST_LAPSE = Duration.ofMinutes(10);

    private static final Duration LAPSE_SPAN = Duration.ofMinutes(50);

    private record Millis(double few, double many) {}

    private final Stock stock;
    private final int outstanding;
    private long sold;

    private ManyHolds(Trial trial, Counters counters, String name, int outstanding)
            throws InterruptedException, ExecutionException {
        this.stock = counters.stock(name, StockOptions.defaults().withInitialAmount(AMOUNT));
        this.outstanding = outstanding;
        var watch = new Stopwatch();
        Parallel.forEach(outstanding, Parallel.LOADERS, i -> {
            Duration time = FIRST_LAPSE.plus(LAPSE_SPAN.dividedBy(outstanding).multipliedBy(i));
            expect(HoldState.HELD, stock.hold(Library.newKey(), 1, time));
            if ((i + 1) % HOLDS_A_LINE == 0) {
                trial.progress("%,d holds made in %.0f s".formatted(i + 1, watch.seconds()));
            }
        });
        checkLevel();
    }

    static void run(Trial trial) throws Exception {
        try (Counters counters = trial.open()) {
            var many = new ManyHolds(trial, counters, "holds-many", trial.pace().scaled(100_000));
            round(
                    new ManyHolds(trial, counters, "holds-warm", FEW),
                    many,
                    trial.pace().warmUpSeconds() / 6);
            double[] withFew = new double[trial.pace().rounds()];
            double[] withMany = new double[withFew.length];
            for (int i = 0; i < withFew.length; i++) {
                // A stock remembers its sales, so one that served every round would be small no longer.
                var few = new ManyHolds(trial, counters, "holds-few-" + i, FEW);
                Millis millis = round(few, many, trial.pace().roundSeconds());
                trial.progress("%.3f ms with ten, %.3f ms with all".formatted(millis.few(), millis.many()));
                withFew[i] = millis.few();
                withMany[i] = millis.many();
            }
            trial.report("100,000 holds", figures(Score.median(withFew), Score.median(withMany)));
        }
    }

    private static List<Figure> figures(double few, double many) {
        return List.of(
                Figure.of("ms with ten", few),
                Figure.of("ms with 100,000", many),
                Figure.of("ratio", many / few).atMost(1.25));
    }

    /** Returns the mean time of a sale. The stocks take turns sale by sale, so the machine's swings reach both. */
    private static Millis round(ManyHolds few, ManyHolds many, double seconds) {
        var watch = new Stopwatch();
        double fewSeconds = 0;
        double manySeconds = 0;
        int sales = 0;
        do {
            fewSeconds += few.sell();
            manySeconds += many.sell();
            sales++;
        } while (watch.seconds() < seconds);
        few.checkLevel();
        many.checkLevel();
        return new Millis(fewSeconds * 1e3 / sales, manySeconds * 1e3 / sales);
    }

    /** Returns the seconds that it took. */
    private double sell() {
        String id = Library.newKey();
        long began = System.nanoTime();
        expect(HoldState.HELD, stock.hold(id, 1, CHECKOUT));
        expect(HoldState.CONFIRMED, stock.confirm(id));
        sold++;
        return (System.nanoTime() - began) / 1e9;
    }

    private static void expect(HoldState state, Hold hold) {
        if (hold.state() != state) {
            throw new IllegalStateException("a hold is " + hold.state() + ", not " + state);
        }
    }

    private void checkLevel() {
        StockLevel level = stock.level();
        Totals.check("the amount held", outstanding, level.held());
        Totals.check("the amount confirmed", sold, level.confirmed());
        Totals.check("the amount available", AMOUNT - outstanding - sold, level.available());
    }
}
