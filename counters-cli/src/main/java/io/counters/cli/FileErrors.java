package io.counters.cli;

import io.counters.CountersException;
import io.counters.spi.Store;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Says why a file could not be read or written, without the name of a temporary one. */
final class FileErrors {
    private FileErrors() {}

    static String reason(Exception e) {
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        } else if (e instanceof NoSuchFileException) {
            return "no such file or folder";
        } else if (e instanceof FileAlreadyExistsException) {
            return "something else has taken the name";
        }
        return String.valueOf(e instanceof FileSystemException failure ? failure.getReason() : e.getMessage());
    }

    /** Returns SQLite's own error, if it is this side of a copy that failed. */
    static Optional<SQLException> ofDatabase(CountersException e, Store side) {
        return Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                .filter(SQLException.class::isInstance)
                .map(SQLException.class::cast)
                .findFirst()
                .filter(cause -> String.valueOf(e.getMessage()).contains(side.location()));
    }
}
