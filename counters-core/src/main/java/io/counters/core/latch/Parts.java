package io.counters.core.latch;

import io.counters.core.store.Keys;
import io.counters.spi.Cell;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The cells of one XDC latch as they were read. A site has up to three, which it alone writes: its anonymous counts,
 * its started tasks and its finished ones. Kept apart, their values bound the count without a look at the tasks.
 */
record Parts(Keys keys, Cell head, Definition definition, Map<String, Cell> cells) {
    /** What one of a site's cells counts. */
    enum Role {
        /** Anonymous count-ups less count-downs. It also carries the site's abort and expiry. */
        ANONYMOUS,
        STARTED,
        FINISHED;

        static Role of(Stage stage) {
            return stage == Stage.STARTED ? STARTED : FINISHED;
        }
    }

    static String key(Keys keys, Cell head, Role role, String site) {
        String part = Long.toHexString(head.epoch()) + "." + role.name().toLowerCase(Locale.ROOT) + "." + site;
        return keys.of(Keys.Kind.XDC_PART, part, Keys.address(head).name());
    }

    /** Returns whether a part, or a shard, was made for this incarnation of its latch. */
    static boolean belongsTo(Cell part, Cell head) {
        return Keys.address(part).part().startsWith(Long.toHexString(head.epoch()) + ".");
    }

    private Stream<Cell> cells(Role role, String site) {
        return Stream.ofNullable(cells.get(key(keys, head, role, site)));
    }

    private Stream<Cell> cells(Role role) {
        return definition.sites().stream().flatMap(site -> cells(role, site));
    }

    List<Cell> of(String site) {
        return Arrays.stream(Role.values()).flatMap(role -> cells(role, site)).toList();
    }

    List<Cell> finishers() {
        return cells(Role.FINISHED).toList();
    }

    long value(Role role, String site) {
        return cells(role, site).mapToLong(Cell::value).sum();
    }

    long total(Role role) {
        return cells(role).mapToLong(Cell::value).sum();
    }

    /** Returns whether at most one site has finished tasks, so that none can be counted twice. */
    boolean hasOneFinisher() {
        return cells(Role.FINISHED).count() <= 1;
    }

    /** Returns the initial count plus {@code change}, from zero up to the largest {@code long}. */
    long countAfter(long change) {
        long count = definition.count() + change;
        return change > 0 && count < 0 ? Long.MAX_VALUE : Math.max(0, count);
    }

    /** Returns what the count is at least: as if no task was finished twice, and as many as can be were started twice. */
    long leastCount() {
        long mostStarted = cells(Role.STARTED).mapToLong(Cell::value).max().orElse(0);
        long named = mostStarted - total(Role.FINISHED);
        return countAfter(total(Role.ANONYMOUS) + (definition.upDown() ? Math.max(0, named) : named));
    }

    Map<String, Long> perSite() {
        return definition.sites().stream()
                .collect(Collectors.toMap(
                        site -> site,
                        site -> (site.equals(definition.home()) ? definition.count() : 0)
                                + value(Role.ANONYMOUS, site)
                                + value(Role.STARTED, site)
                                - value(Role.FINISHED, site)));
    }

    Instant lastWrite() {
        return cells.values().stream()
                .map(Cell::updatedAt)
                .max(Comparator.naturalOrder())
                .orElse(head.createdAt());
    }

    Optional<String> abortReason() {
        return cells(Role.ANONYMOUS)
                .flatMap(cell -> Latch.abortReason(cell).stream())
                .findFirst();
    }

    /** Returns the site's anonymous cell, if a count has renewed it. */
    Optional<Cell> renewed(String site) {
        return cells(Role.ANONYMOUS, site)
                .filter(cell -> !cell.attribute(Lifetime.RENEWED).isEmpty())
                .findFirst();
    }

    String renewal(String site) {
        return renewed(site).map(cell -> cell.attribute(Lifetime.RENEWED)).orElse("");
    }

    boolean isDeclaredExpired() {
        return cells(Role.ANONYMOUS)
                .anyMatch(cell -> !cell.attribute(Lifetime.EXPIRED).isEmpty());
    }

    boolean isExpired(Instant now) {
        return isDeclaredExpired() || definition.hasExpired(lastWrite(), now);
    }
}
