package io.counters.core.latch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.LatchLevel;
import io.counters.core.text.Text;
import io.counters.spi.Cell;
import io.counters.spi.NewCell;
import io.counters.spi.StoredFormat;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What a latch's creator fixed, kept in the attributes of its cell or head.
 *
 * @param sites every site that counts; for a DC latch, just its own
 * @param home the site that created it
 */
record Definition(
        boolean upDown, long count, LatchLevel level, List<String> sites, String home, Optional<Duration> lifetime) {
    private static final String TYPE = "type";
    private static final String COUNT = "count";
    private static final String SITES = "sites";
    private static final String HOME = "home";
    private static final String LIFETIME = "expire-after-ms";
    private static final String CREATOR = "creator";
    private static final String UP_DOWN = "up-down";
    private static final String COUNT_DOWN = "count-down";

    static Definition of(Cell cell, LatchLevel level) {
        return StoredFormat.decode(() -> new Definition(
                switch (cell.attribute(TYPE)) {
                    case UP_DOWN -> true;
                    case COUNT_DOWN -> false;
                    default -> throw new IllegalArgumentException("not a type of latch");
                },
                Long.parseLong(cell.attribute(COUNT)),
                level,
                Arrays.stream(cell.attribute(SITES).split(",", -1))
                        .map(site -> URLDecoder.decode(site, UTF_8))
                        .toList(),
                cell.attribute(HOME),
                Optional.ofNullable(cell.attributes().get(LIFETIME)).map(ms -> Duration.ofMillis(Long.parseLong(ms)))));
    }

    /** {@code creator} lets a call whose reply was lost recognise the latch as its own. */
    NewCell blank(String key, String creator, Instant now) {
        Map<String, String> attributes = new HashMap<>();
        attributes.put(TYPE, upDown ? UP_DOWN : COUNT_DOWN);
        attributes.put(COUNT, Long.toString(count));
        attributes.put(
                SITES,
                sites.stream().map(site -> URLEncoder.encode(site, UTF_8)).collect(Collectors.joining(",")));
        attributes.put(HOME, home);
        attributes.put(CREATOR, creator);
        lifetime.ifPresent(duration -> attributes.put(LIFETIME, Long.toString(duration.toMillis())));
        // An XDC head is never written again, so its expiry has to be worked out from the sites' cells.
        Optional<Instant> expiry = level == LatchLevel.DC ? lifetime.map(now::plus) : Optional.empty();
        return new NewCell(key, count, attributes, now, expiry);
    }

    static String homeOf(Cell cell) {
        return cell.attribute(HOME);
    }

    static boolean wasCreatedBy(Cell cell, String creator) {
        return cell.attribute(CREATOR).equals(creator);
    }

    boolean hasShapeOf(Definition other) {
        return upDown == other.upDown && level == other.level && sites.equals(other.sites);
    }

    @Override
    public String toString() {
        return level + " " + (upDown ? UP_DOWN : COUNT_DOWN) + " latch of " + count + " at "
                + sites.stream().map(Text::quoted).collect(Collectors.joining(", "));
    }
}
