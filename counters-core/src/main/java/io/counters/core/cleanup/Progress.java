package io.counters.core.cleanup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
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
     */
    record Place(String scan, Optional<String> cursor, long credit, boolean finished) {
        static Place start(String scan) {
            return new Place(scan, Optional.empty(), 0, false);
        }

        Place withCredit(long reads) {
            return new Place(scan, cursor, reads, finished);
        }

        Place restarted() {
            return new Place(scan, Optional.empty(), 0, finished);
        }

        /** Credit outlasts the end, since what earned it may lie behind all else. It fades if nothing more is found. */
        Place movedTo(Optional<String> next) {
            return next.isPresent() ? new Place(scan, next, credit, finished) : new Place(scan, next, credit / 2, true);
        }

        private static Place parse(String text) {
            String[] fields = text.split(",", -1);
            Optional<String> cursor =
                    fields.length > 3 ? Optional.of(URLDecoder.decode(fields[3], UTF_8)) : Optional.empty();
            return new Place(fields[0], cursor, Long.parseLong(fields[1]), fields[2].equals("finished"));
        }

        private String text() {
            return scan + "," + credit + "," + (finished ? "finished" : "open")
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

    /** Returns it with a place for just these scans. Those that had none go first. */
    Progress of(List<String> scans) {
        Stream<Place> added = scans.stream()
                .filter(scan -> places.stream().noneMatch(place -> place.scan().equals(scan)))
                .map(Place::start);
        Stream<Place> kept = places.stream().filter(place -> scans.contains(place.scan()));
        return new Progress(Stream.concat(added, kept).toList(), lastStep, lastPass);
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

    /** Notes a step, and the end of the pass if every scan has now finished. */
    Progress stepped(Instant now) {
        if (!places.stream().allMatch(Place::finished)) {
            return new Progress(places, Optional.of(now), lastPass);
        }
        List<Place> open = places.stream()
                .map(place -> new Place(place.scan(), place.cursor(), place.credit(), false))
                .toList();
        return new Progress(open, Optional.of(now), Optional.of(now));
    }
}
