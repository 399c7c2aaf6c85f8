package io.counters.core.cleanup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How far clean-up has got, as the lease cell keeps it for the next holder. Each scan has its own place, so that a
 * million counters do not keep keys and latches waiting.
 *
 * @param places in the order in which the scans have their turns
 * @param lastPass when every scan had last reached its end
 */
record Progress(List<Place> places, Optional<Instant> lastStep, Optional<Instant> lastPass) {
    static final Progress NONE = new Progress(List.of(), Optional.empty(), Optional.empty());

    /**
     * Where one scan is.
     *
     * @param cursor the store's cursor, or empty at the start
     * @param credit how many reads the scan has earned by what it removed
     * @param finished whether it has reached its end since the last complete pass
     * @param stalls how often its credit has run out among live records since it last reached its end
     */
    record Place(String scan, Optional<String> cursor, long credit, boolean finished, int stalls) {
        private static final int STALLS_BEFORE_STARTING_OVER = 4;

        static Place start(String scan) {
            return new Place(scan, Optional.empty(), 0, false, 0);
        }

        Place withCredit(long reads) {
            return new Place(scan, cursor, reads, finished, stalls);
        }

        Place restarted() {
            return new Place(scan, Optional.empty(), 0, finished, stalls);
        }

        /**
         * Records that are written in ascending order, faster than the allowance reads them, keep the end out of reach.
         * What the scan has passed has expired by now, and pays for the rest of the way, so it starts over. It goes twice
         * as long before it does so again, so that no other scan is kept from its end.
         */
        Place stalled() {
            Place next = new Place(scan, cursor, credit, finished, stalls + 1);
            return next.stalls >= STALLS_BEFORE_STARTING_OVER && Integer.bitCount(next.stalls) == 1
                    ? next.restarted()
                    : next;
        }

        /** Credit outlasts the end, since what earned it may lie behind all else. It fades if nothing more is found. */
        Place movedTo(Optional<String> next) {
            return next.isPresent()
                    ? new Place(scan, next, credit, finished, stalls)
                    : new Place(scan, next, credit / 2, true, 0);
        }

        private static Place parse(String text) {
            String[] fields = text.split(",", -1);
            Optional<String> cursor =
                    fields.length > 4 ? Optional.of(URLDecoder.decode(fields[4], UTF_8)) : Optional.empty();
            return new Place(
                    fields[0],
                    cursor,
                    Long.parseLong(fields[1]),
                    fields[2].equals("finished"),
                    Integer.parseInt(fields[3]));
        }

        private String text() {
            return scan + "," + credit + "," + (finished ? "finished" : "open") + "," + stalls
                    + cursor.map(text -> "," + URLEncoder.encode(text, UTF_8)).orElse("");
        }
    }

    /** Returns {@link #NONE} for a text that is empty or damaged: all that is lost is the place. */
    static Progress parse(String text) {
        String[] words = text.split(" ", -1);
        try {
            return new Progress(
                    Arrays.stream(words).skip(2).map(Place::parse).toList(), time(words[0]), time(words[1]));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            return NONE;
        }
    }

    private static Optional<Instant> time(String word) {
        return word.equals("-") ? Optional.empty() : Optional.of(Instant.ofEpochMilli(Long.parseLong(word)));
    }

    String text() {
        Stream<String> times = Stream.of(lastStep, lastPass)
                .map(time -> time.map(at -> Long.toString(at.toEpochMilli())).orElse("-"));
        return Stream.concat(times, places.stream().map(Place::text)).collect(Collectors.joining(" "));
    }

    /** Returns it with a place for each of these scans. Those that had none go first. Other holders' places stay. */
    Progress of(List<String> scans) {
        Stream<Place> added = scans.stream()
                .filter(scan -> places.stream().noneMatch(place -> place.scan().equals(scan)))
                .map(Place::start);
        return new Progress(Stream.concat(added, places.stream()).toList(), lastStep, lastPass);
    }

    Place place(String scan) {
        return places.stream()
                .filter(place -> place.scan().equals(scan))
                .findFirst()
                .orElseThrow();
    }

    /** Returns it with the scan at this place, and last in turn. */
    Progress with(Place place) {
        List<Place> next = new ArrayList<>(places);
        next.removeIf(other -> other.scan().equals(place.scan()));
        next.add(place);
        return new Progress(List.copyOf(next), lastStep, lastPass);
    }

    /** Notes a step, and the end of the pass if each of the holder's scans has now finished. */
    Progress stepped(Set<String> scans, Instant now) {
        if (!scans.stream().map(this::place).allMatch(Place::finished)) {
            return new Progress(places, Optional.of(now), lastPass);
        }
        List<Place> open = places.stream()
                .map(place -> scans.contains(place.scan())
                        ? new Place(place.scan(), place.cursor(), place.credit(), false, place.stalls())
                        : place)
                .toList();
        return new Progress(open, Optional.of(now), Optional.of(now));
    }
}
