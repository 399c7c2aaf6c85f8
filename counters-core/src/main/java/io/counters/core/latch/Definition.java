package io.counters.core.latch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.counters.LatchLevel;
import io.counters.LatchOptions;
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
import java.util.OptionalLong;
import java.util.stream.Collectors;

/**
 * What a latch's creator fixed, kept in the attributes of its cell or head.
 *
 * @param sites every site that counts; for a DC latch, just its own
 * @param home the site that created it
 */
record Definition(
        boolean upDown,
        long count,
        LatchLevel level,
        List<String> sites,
        String home,
        Optional<Duration> lifetime,
        OptionalLong maxFailures,
        Duration stepLease,
        int shards) {
    private static final String TYPE = "type";
    private static final String COUNT = "count";
    private static final String SITES = "sites";
    private static final String HOME = "home";
    private static final String LIFETIME = "expire-after-ms";
    private static final String MAX_FAILURES = "max-failures";
    private static final String STEP_LEASE = "step-lease-ms";
    private static final String SHARDS = "shards";
    private static final String CREATOR = "creator";
    private static final String UP_DOWN = "up-down";
    private static final String COUNT_DOWN = "count-down";

    /** The first release rejects this type, and so never takes the head's value for the count. */
    private static final String SHARDED = "sharded-count-down";

    /** The lease of a latch that names none, as those of the first release. */
    private static final Duration USUAL_LEASE = Duration.ofSeconds(30);

    /** Returns what a creator at this site asks for, or refuses it. */
    static Definition wanted(boolean upDown, long count, LatchOptions options, String site, boolean siteIsExplicit) {
        refuseIf(count < 0, "A latch's count cannot be negative, but is " + count);
        List<String> sites =
                options.sites().stream().map(Text::site).distinct().sorted().toList();
        boolean isSharded = options.shards() > 1;
        boolean hasLimit = options.maxFailures().isPresent();
        if (options.level() == LatchLevel.DC) {
            refuseIf(!sites.isEmpty(), "Only an XDC latch has sites; add withLevel(LatchLevel.XDC)");
            sites = List.of(site);
        } else {
            refuseIf(isSharded, "An XDC latch cannot have shards, since each site counts in records of its own");
            refuseIf(hasLimit, "An XDC latch cannot limit failures, since no site sees the others' in time");
            refuseIf(
                    !options.stepLease().equals(LatchOptions.defaults().stepLease()),
                    "An XDC latch has no final step to lease, since its sites could not agree on one runner");
            refuseIf(!siteIsExplicit, "An XDC latch needs a client with a site; set one on the builder");
            refuseIf(
                    !sites.contains(site),
                    "An XDC latch needs withSites, naming this client's site, " + Text.quoted(site) + ", among them");
        }
        refuseIf(
                isSharded && upDown,
                "An up-down latch cannot have shards, since a sum of counts that rise and fall could show a false zero");
        refuseIf(
                isSharded && hasLimit,
                "A sharded latch cannot limit failures, since no shard sees the others'; watch progress() and abort it");
        return new Definition(
                upDown,
                count,
                options.level(),
                sites,
                site,
                options.expireAfterWrite(),
                options.maxFailures(),
                options.stepLease(),
                options.shards());
    }

    private static void refuseIf(boolean wrong, String why) {
        if (wrong) {
            throw new IllegalArgumentException(why);
        }
    }

    static Definition of(Cell cell, LatchLevel level) {
        return StoredFormat.decode(() -> new Definition(
                switch (cell.attribute(TYPE)) {
                    case UP_DOWN -> true;
                    case COUNT_DOWN, SHARDED -> false;
                    default -> throw new IllegalArgumentException("not a type of latch");
                },
                Long.parseLong(cell.attribute(COUNT)),
                level,
                Arrays.stream(cell.attribute(SITES).split(",", -1))
                        .map(site -> URLDecoder.decode(site, UTF_8))
                        .toList(),
                cell.attribute(HOME),
                number(cell, LIFETIME).map(Duration::ofMillis),
                number(cell, MAX_FAILURES).map(OptionalLong::of).orElseGet(OptionalLong::empty),
                number(cell, STEP_LEASE).map(Duration::ofMillis).orElse(USUAL_LEASE),
                isSharded(cell) ? shardsOf(cell) : 1));
    }

    private static Optional<Long> number(Cell cell, String attribute) {
        return Optional.ofNullable(cell.attributes().get(attribute)).map(Long::parseLong);
    }

    private static int shardsOf(Cell head) {
        int shards = LatchOptions.defaults()
                .withShards(Integer.parseInt(head.attribute(SHARDS)))
                .shards();
        refuseIf(shards == 1, "a sharded latch of one shard");
        return shards;
    }

    static boolean isSharded(Cell head) {
        return head.attribute(TYPE).equals(SHARDED);
    }

    /** {@code creator} lets a call whose reply was lost recognise the latch as its own. */
    NewCell blank(String key, String creator, Instant now) {
        Map<String, String> attributes = new HashMap<>();
        attributes.put(TYPE, type());
        attributes.put(COUNT, Long.toString(count));
        attributes.put(
                SITES,
                sites.stream().map(site -> URLEncoder.encode(site, UTF_8)).collect(Collectors.joining(",")));
        attributes.put(HOME, home);
        attributes.put(CREATOR, creator);
        lifetime.ifPresent(duration -> attributes.put(LIFETIME, Long.toString(duration.toMillis())));
        maxFailures.ifPresent(most -> attributes.put(MAX_FAILURES, Long.toString(most)));
        if (!stepLease.equals(USUAL_LEASE)) {
            attributes.put(STEP_LEASE, Long.toString(stepLease.toMillis()));
        }
        if (shards > 1) {
            attributes.put(SHARDS, Integer.toString(shards));
        }
        // Counts do not write a head, so its expiry has to be worked out from the other cells.
        boolean isOneCell = level == LatchLevel.DC && shards == 1;
        return new NewCell(key, count, attributes, now, isOneCell ? lifetime.map(now::plus) : Optional.empty());
    }

    private String type() {
        return upDown ? UP_DOWN : shards > 1 ? SHARDED : COUNT_DOWN;
    }

    static String homeOf(Cell cell) {
        return cell.attribute(HOME);
    }

    static boolean wasCreatedBy(Cell cell, String creator) {
        return cell.attribute(CREATOR).equals(creator);
    }

    /** Returns whether a latch that was last written then has expired by now. */
    boolean hasExpired(Instant lastWrite, Instant now) {
        return lifetime.isPresent() && !lastWrite.plus(lifetime.get()).isAfter(now);
    }

    boolean hasShapeOf(Definition other) {
        return upDown == other.upDown && level == other.level && sites.equals(other.sites);
    }

    @Override
    public String toString() {
        return level + " " + type() + " latch of " + count + " at "
                + sites.stream().map(Text::quoted).collect(Collectors.joining(", "));
    }
}
