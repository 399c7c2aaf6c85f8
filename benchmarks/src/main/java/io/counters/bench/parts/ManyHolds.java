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
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToDoubleFunction;

/** The time of a hold and its confirmation with 100,000 holds outstanding, against that with ten. */
final class ManyHolds {
    private static final int FEW = 10;
    private static final int HOLDS_A_LINE = 10_000;
    private static final long AMOUNT = 1_000_000_000;
    private static final Duration CHECKOUT = Duration.ofMinutes(15);

    /** The outstanding holds lapse evenly over the span that follows this, so none does during a run. */
    private static final Duration FIRST_LAPSE = Duration.ofMinutes(10);

    private static final Duration LAPSE_SPAN = Duration.ofMinutes(50);

    /** A stock remembers its sales, and on Aerospike they outgrow its record at a number between these two. */
    private static final int SALES_WHILE_NEW = 100;

    private static final int EARLIER_SALES = 300;

    private record Millis(double young, double used, double many) {}

    private final Stock stock;
    private final int outstanding;
    private final LongAdder sold = new LongAdder();

    private ManyHolds(Trial trial, Counters counters, int outstanding) throws InterruptedException, ExecutionException {
        this.stock = counters.stock(
                "holds-" + Library.newKey(), StockOptions.defaults().withInitialAmount(AMOUNT));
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
            var many = new ManyHolds(trial, counters, trial.pace().scaled(100_000));
            Callable<ManyHolds> newFew = () -> new ManyHolds(trial, counters, FEW);
            round(newFew, many, trial.pace().warmUpSeconds() / 6);
            List<Millis> rounds = new ArrayList<>();
            for (int i = 0; i < trial.pace().rounds(); i++) {
                Millis millis = round(newFew, many, trial.pace().roundSeconds());
                rounds.add(millis);
                trial.progress("ms a sale: new %.3f, used %.3f, with all holds %.3f"
                        .formatted(millis.young(), millis.used(), millis.many()));
            }
            double withMany = median(rounds, Millis::many);
            trial.report("a new stock", figures(median(rounds, Millis::young), withMany));
            trial.report("after 300 sales", figures(median(rounds, Millis::used), withMany));
        }
    }

    private static double median(List<Millis> rounds, ToDoubleFunction<Millis> stock) {
        return Score.median(rounds.stream().mapToDouble(stock).toArray());
    }

    private static List<Figure> figures(double few, double many) {
        return List.of(
                Figure.of("ms with ten", few),
                Figure.of("ms with 100,000", many),
                Figure.of("ratio", many / few).atMost(1.25));
    }

    /** Returns the mean time of a sale. The stocks take turns sale by sale, so the machine's swings reach them all. */
    private static Millis round(Callable<ManyHolds> newFew, ManyHolds many, double seconds) throws Exception {
        ManyHolds used = newFew.call();
        Parallel.forEach(EARLIER_SALES, Parallel.THREADS, i -> used.sell());
        ManyHolds young = newFew.call();
        var watch = new Stopwatch();
        double youngSeconds = 0;
        double usedSeconds = 0;
        double manySeconds = 0;
        int sales = 0;
        do {
            youngSeconds += young.sell();
            usedSeconds += used.sell();
            manySeconds += many.sell();
            sales++;
            if (sales % SALES_WHILE_NEW == 0) {
                young.checkLevel();
                young = newFew.call();
            }
        } while (watch.seconds() < seconds);
        List.of(young, used, many).forEach(ManyHolds::checkLevel);
        return new Millis(youngSeconds * 1e3 / sales, usedSeconds * 1e3 / sales, manySeconds * 1e3 / sales);
    }

    /** Returns the seconds that it took. */
    private double sell() {
        String id = Library.newKey();
        long began = System.nanoTime();
        expect(HoldState.HELD, stock.hold(id, 1, CHECKOUT));
        expect(HoldState.CONFIRMED, stock.confirm(id));
        sold.increment();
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
        Totals.check("the amount confirmed", sold.sum(), level.confirmed());
        Totals.check("the amount available", AMOUNT - outstanding - sold.sum(), level.available());
    }
}
