package io.counters.sqlite;

import io.counters.CountersException;
import io.counters.OutcomeUnknownException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.support.Causes;
import java.sql.SQLException;
import org.sqlite.NativeLibraryNotFoundException;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Says what a failure of the driver or of a pool means for the caller. */
final class Failures {
    private Failures() {}

    static CountersException translate(SQLException e, boolean committing) {
        SQLiteErrorCode code = primaryCode(e);
        // A commit that finds no room has not written its last frame. After any other failure it may have.
        if (committing && code != SQLiteErrorCode.SQLITE_FULL) {
            return new OutcomeUnknownException("the commit failed: " + e.getMessage(), e);
        }
        if (Causes.of(e).anyMatch(Failures::lacksNativeLibrary)) {
            return noNativeLibrary(e);
        }
        if (e instanceof SQLiteException failure && failure.getResultCode() == SQLiteErrorCode.SQLITE_IOERR_SHMSIZE) {
            code = SQLiteErrorCode.SQLITE_FULL;
        }
        return switch (code) {
            case SQLITE_BUSY, SQLITE_LOCKED, SQLITE_PROTOCOL ->
                new StoreUnavailableException("another connection keeps the database locked", e);
            case SQLITE_FULL -> new StoreRejectedException("the disk or the database is full; make room", e);
            case SQLITE_CANTOPEN, SQLITE_PERM, SQLITE_READONLY ->
                new StoreRejectedException(
                        "the file cannot be opened for writing; its folder must exist, and both must be writable", e);
            case SQLITE_NOTADB, SQLITE_CORRUPT ->
                new StoreRejectedException("the file is damaged, or is not a SQLite database", e);
            case SQLITE_ERROR, SQLITE_CONSTRAINT, SQLITE_MISMATCH ->
                new StoreRejectedException("the tables are not as this library made them: " + e.getMessage(), e);
            case SQLITE_TOOBIG, SQLITE_AUTH ->
                new StoreRejectedException("the connection's limits forbid this; lift them: " + e.getMessage(), e);
            default -> new StoreUnavailableException(String.valueOf(e.getMessage()), e);
        };
    }

    static StoreRejectedException noNativeLibrary(Throwable cause) {
        return new StoreRejectedException(
                "sqlite-jdbc cannot load its native library; set -Dorg.sqlite.tmpdir to a folder that is writable and"
                        + " not mounted noexec, and restart",
                cause);
    }

    static boolean isBusy(SQLException e) {
        return primaryCode(e) == SQLiteErrorCode.SQLITE_BUSY;
    }

    // The driver throws the first at its first use, and the second ever after.
    private static boolean lacksNativeLibrary(Throwable cause) {
        return cause instanceof NativeLibraryNotFoundException || cause instanceof UnsatisfiedLinkError;
    }

    private static SQLiteErrorCode primaryCode(SQLException e) {
        return Causes.of(e)
                .filter(SQLiteException.class::isInstance)
                .map(cause -> SQLiteErrorCode.getErrorCode(((SQLiteException) cause).getErrorCode() & 0xff))
                .findFirst()
                .orElse(SQLiteErrorCode.UNKNOWN_ERROR);
    }
}
