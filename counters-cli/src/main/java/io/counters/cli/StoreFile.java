package io.counters.cli;

import io.counters.spi.StoreUri;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The file of a SQLite store. */
record StoreFile(Path path) {
    /** What SQLite appends to a database's name for its own files. */
    static final List<String> SUFFIXES = List.of("", "-wal", "-shm", "-journal");

    /** Returns the file that a valid URI names, if it is of a SQLite store. */
    static Optional<StoreFile> of(String uri) {
        StoreUri parsed = StoreUri.parse(uri.strip().replaceFirst("(?i)^jdbc:(?=sqlite:)", ""));
        return parsed.scheme().equals("sqlite")
                ? Optional.of(new StoreFile(Path.of(parsed.path()).toAbsolutePath()))
                : Optional.empty();
    }

    /** A client would read a missing file as an empty store. */
    void requireExists() {
        if (Files.notExists(path)) {
            throw new Failure(
                    Exit.NOT_FOUND, "There is no store at '" + path + "', so nothing was written; check --store");
        }
    }

    /** Fails if {@code other} is this file or one of SQLite's beside it, under whatever name. */
    void requireApartFrom(Path other) throws IOException {
        if (!Files.exists(path)) {
            return;
        }
        for (String suffix : SUFFIXES) {
            Path own = Path.of(path.toRealPath() + suffix);
            if (own.equals(other) || (Files.exists(own) && Files.exists(other) && Files.isSameFile(own, other))) {
                throw new Failure(
                        Exit.USAGE, "'" + other + "' is the store's own file; give another file, or another --store");
            }
        }
    }

    /** Returns whether a log beside the file holds writes that the file itself may lack. */
    boolean hasLog() throws IOException {
        return log().toFile().length() > 0;
    }

    /** A client that has only read so far has an empty log. One of a read-only file leaves that behind. */
    boolean mayBeOpen() throws IOException {
        return hasLog() || (Files.isWritable(path) && Files.exists(log()));
    }

    private Path log() throws IOException {
        Path real = Files.isRegularFile(path) ? path.toRealPath() : path;
        return Path.of(real + "-wal");
    }
}
