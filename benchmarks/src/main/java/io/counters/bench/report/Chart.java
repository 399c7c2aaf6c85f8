package io.counters.bench.report;

import io.counters.bench.clients.Backend;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.DoubleStream;
import javax.imageio.ImageIO;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.renderer.category.LineAndShapeRenderer;
import org.jfree.data.category.DefaultCategoryDataset;

/** Draws the main table: a line of panels for each store, with throughput on the left and p99 on the right. */
public final class Chart {
    public static final String RATE = "calls/s";
    public static final String P99 = "p99 ms";
    public static final String BASELINE = "baseline ";

    private static final String PART = "table";
    private static final int WIDTH = 480;
    private static final int HEIGHT = 250;

    private Chart() {}

    static List<Backend> stores(List<Row> rows) {
        return rows.stream().filter(Chart::isDrawn).map(Row::store).distinct().toList();
    }

    private static boolean isDrawn(Row row) {
        return row.part().equals(PART) && !row.figures().isEmpty();
    }

    /** Writes a PNG, or removes the file if there is nothing to draw. */
    public static void write(Path file, List<Row> rows) throws IOException {
        List<Backend> stores = stores(rows);
        if (stores.isEmpty()) {
            Files.deleteIfExists(file);
            return;
        }
        var image = new BufferedImage(2 * WIDTH, stores.size() * HEIGHT, BufferedImage.TYPE_INT_RGB);
        Graphics2D canvas = image.createGraphics();
        for (int line = 0; line < stores.size(); line++) {
            Backend store = stores.get(line);
            List<Row> own = rows.stream()
                    .filter(row -> isDrawn(row) && row.store() == store)
                    .toList();
            panel(store + ": throughput, higher is better", RATE, own)
                    .draw(canvas, new Rectangle2D.Double(0, line * HEIGHT, WIDTH, HEIGHT));
            panel(store + ": p99, lower is better", P99, own)
                    .draw(canvas, new Rectangle2D.Double(WIDTH, line * HEIGHT, WIDTH, HEIGHT));
        }
        ImageIO.write(image, "png", file.toFile());
    }

    private static JFreeChart panel(String title, String measure, List<Row> rows) {
        var data = new DefaultCategoryDataset();
        var range = DoubleStream.builder();
        for (Row row : rows) {
            for (String side : List.of("", BASELINE)) {
                Optional<Double> value =
                        row.figure(side + measure).map(Figure::value).filter(v -> v > 0);
                data.addValue(value.orElse(null), side.isEmpty() ? "this library" : "baseline", row.label());
                value.map(Math::log10).ifPresent(range::add);
            }
        }
        var exponents = range.build().summaryStatistics();
        var axis = new LogAxis(measure);
        if (exponents.getCount() > 0) {
            axis.setRange(
                    0.8 * Math.pow(10, Math.floor(exponents.getMin())),
                    1.25 * Math.pow(10, Math.ceil(exponents.getMax())));
        }
        axis.setTickUnit(new NumberTickUnit(1));
        axis.setNumberFormatOverride(new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(Locale.US)));
        // Dots, since the length of a bar means nothing on a logarithmic axis.
        var dots = new LineAndShapeRenderer(false, true);
        dots.setSeriesPaint(0, new Color(0x0072b2));
        dots.setSeriesShape(0, new Ellipse2D.Double(-5, -5, 10, 10));
        dots.setSeriesPaint(1, new Color(0xe69f00));
        dots.setSeriesShape(1, new Rectangle2D.Double(-5, -5, 10, 10));
        var plot = new CategoryPlot(data, new CategoryAxis(), axis, dots);
        var chart = new JFreeChart(title, new Font(Font.SANS_SERIF, Font.BOLD, 14), plot, true);
        chart.setBackgroundPaint(Color.WHITE);
        return chart;
    }
}
