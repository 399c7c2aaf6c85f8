package io.counters.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.sqlite.SQLiteErrorCode;

/**
 * What makes a file a backup: it is a whole SQLite store that needs no log, and is not marked as unfinished. The header
 * is described at sqlite.org/fileformat.html.
 */
final class BackupFormat {
    static final int HEADER_BYTES = 100;

    private static final String MAGIC = "SQLite format 3\0";
    private static final int PAGE_SIZE_AT = 16;
    private static final int PAGE_COUNT_AT = 28;
    private static final int APPLICATION_ID_AT = 68;

    /** The application id of a backup that is still being written: "CtrU". */
    private static final int UNFINISHED = 0x43747255;

    private BackupFormat() {}

    /** Creates a database that no restore takes until it is finished, whatever it is named. */
    static void begin(Path file) throws SQLException {
        run(file, "PRAGMA application_id = " + UNFINISHED);
    }

    /** Moves the log into the file, whose store must be closed. Closing does that too, but hides a failure. */
    static void finish(Path file) throws SQLException, IOException {
        run(file, "PRAGMA application_id = 0");
        if (!run(file, "PRAGMA wal_checkpoint(TRUNCATE)").equals("0") || new StoreFile(file).hasLog()) {
            throw new IOException("another connection has the unfinished file open");
        }
        // Ctrl-C deletes the file while this thread runs on, and connecting then creates an empty one.
        if (!hasTables(file)) {
            throw new IOException("the unfinished file was deleted");
        }
    }

    private static boolean hasTables(Path file) throws SQLException {
        return run(file, "SELECT count(*) FROM sqlite_master WHERE name IN ('counters_cells', 'counters_marks')")
                .equals("2");
    }

    /** Returns why a file that starts with these bytes is no backup, as words to follow its name. */
    static Optional<String> faultOfHeader(byte[] header) {
        String text = new String(header, US_ASCII);
        if (header.length == 0) {
            return Optional.of("is empty");
        } else if (!text.startsWith(MAGIC) && !MAGIC.startsWith(text)) {
            return Optional.of("is not a backup, which is a SQLite file. If it is compressed, unpack it first");
        } else if (header.length < HEADER_BYTES) {
            return Optional.of("is cut short: it has only " + header.length + " bytes");
        } else if (ByteBuffer.wrap(header).getInt(APPLICATION_ID_AT) == UNFINISHED) {
            return Optional.of("is what an unfinished backup left behind");
        }
        return Optional.empty();
    }

    /** The same for the rest of a file whose header is sound. SQLite writes beside the file, so give it a copy. */
    static Optional<String> faultOfContent(Path file, byte[] header) throws SQLException, IOException {
        // SQLite itself would read the missing end of a last page as zeros.
        long expected = sizeGivenIn(ByteBuffer.wrap(header));
        long size = Files.size(file);
        if (size != expected) {
            return Optional.of("is " + (size < expected ? "cut short" : "damaged") + ": it has " + size
                    + " bytes, and should have " + expected);
        }
        try {
            if (!hasTables(file)) {
                return Optional.of("is not a backup: it is a SQLite database without the tables of counters");
            }
            return run(file, "PRAGMA integrity_check(1)").equals("ok")
                    ? Optional.empty()
                    : Optional.of("is damaged: it fails SQLite's integrity check");
        } catch (SQLException e) {
            return switch (SQLiteErrorCode.getErrorCode(e.getErrorCode())) {
                case SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR -> Optional.of("is damaged: " + e.getMessage());
                default -> throw e;
            };
        }
    }

    private static long sizeGivenIn(ByteBuffer header) {
        int pageSize = header.getChar(PAGE_SIZE_AT);
        return Integer.toUnsignedLong(header.getInt(PAGE_COUNT_AT)) * (pageSize == 1 ? 65_536 : pageSize);
    }

    /** Returns the first value that the statement gives, if any. */
    private static String run(Path file, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
                Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return "";
            }
            ResultSet result = statement.getResultSet();
            return result.next() ? result.getString(1) : "";
        }
    }
}
