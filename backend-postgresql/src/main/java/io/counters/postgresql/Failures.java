package io.counters.postgresql;

import io.counters.CountersException;
import io.counters.StoreRejectedException;
import io.counters.StoreUnavailableException;
import io.counters.support.Causes;
import io.counters.support.StoreFailures;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLWarning;
import org.postgresql.util.ServerErrorMessage;

/** Says what a failure of the driver, the server or a pooler means for the caller. */
final class Failures {
    static final String LOCKED = "another transaction keeps its row locked";
    static final String READ_ONLY = "the server is a standby, or read-only; name the primary, or every host";

    /** These states arise only before a commit. Others can follow one: a cancel, a shutdown, a lack of memory. */
    private static final Pattern PASSING = Pattern.compile("55P03|25006|40001|40P01");

    private static final Pattern LASTING = Pattern.compile("(0A|22|23|28|2D|3D|3F|42|54|P0)...|53100|XX00[12]|08004");

    /** PgBouncer gives one state to all its errors. */
    private static final Pattern LASTING_IN_POOLER =
            Pattern.compile("authentication failed|no such (database|user)|unsupported startup parameter");

    private Failures() {}

    static CountersException translate(SQLException thrown, boolean writeSent) {
        String state = state(thrown);
        String message = message(thrown);
        if (writeSent && !isRolledBack(thrown)) {
            return StoreFailures.unanswered(message, true, thrown);
        }
        if (Causes.isTlsRefusal(thrown) || isWrongHostName(thrown)) {
            return new StoreRejectedException(
                    "TLS failed: " + message + "; give the server's authority as tls-ca, and a host name that its"
                            + " certificate has",
                    thrown);
        }
        if (LASTING.matcher(state).matches()
                || (state.equals("08P01") && LASTING_IN_POOLER.matcher(message).find())) {
            return new StoreRejectedException(message + wayOut(state), thrown);
        }
        return new StoreUnavailableException(
                state.equals("55P03") ? LOCKED : state.equals("25006") ? READ_ONLY : message, thrown);
    }

    /** The application's transaction is read-only, or has failed, by its own doing. */
    static CountersException translateJoined(SQLException thrown) {
        return state(thrown).matches("25006|25P02")
                ? new StoreRejectedException(message(thrown), thrown)
                : translate(thrown, false);
    }

    private static String wayOut(String state) {
        if (state.startsWith("28") || state.equals("08P01")) {
            return "; check the user, the password and the database";
        }
        return switch (state) {
            case "42501" -> "; grant the role the rights that the manual's page on PostgreSQL lists";
            case "42703", "42804" -> "; the tables are not as this library made them";
            case "53100" -> "; make room";
            default -> "";
        };
    }

    static StoreRejectedException cannotCreate(StoreRejectedException refusal) {
        return new StoreRejectedException(
                "this role finds no tables or no procedure on its search path, and cannot create them; run the SQL and"
                        + " grant the rights that the manual's page on PostgreSQL gives. The server said: "
                        + refusal.getMessage(),
                refusal);
    }

    /**
     * A statement's timeout or an operator can end the wait for a synchronous standby, with only a warning. So every
     * transaction sets {@code client_min_messages}, which could hide it.
     */
    static void requireReplicated(Optional<SQLWarning> first, boolean writes) {
        for (SQLWarning warning = first.orElse(null); warning != null; warning = warning.getNextWarning()) {
            if (warning instanceof PSQLWarning sent
                    && "SyncRepWaitForLSN".equals(sent.getServerErrorMessage().getRoutine())) {
                throw StoreFailures.unanswered("the synchronous standby has not confirmed the commit", writes, warning);
            }
        }
    }

    static boolean isLocked(CountersException failure) {
        return state(failure).equals("55P03");
    }

    static boolean isMissing(CountersException failure) {
        return state(failure).matches("42P01|42883");
    }

    /** Returns whether the connection is still worth using. One to a standby is not. */
    static boolean sparesConnection(SQLException thrown) {
        return isRolledBack(thrown) && !state(thrown).equals("25006");
    }

    /**
     * The driver adds an exception if the connection ended after the server's error, as it does in a crash. In its
     * simple query mode it also adds one for each later statement, which the failed transaction has refused.
     */
    private static boolean isRolledBack(SQLException thrown) {
        String state = state(thrown);
        return fromServer(thrown).isPresent()
                && Stream.iterate(thrown.getNextException(), Objects::nonNull, SQLException::getNextException)
                        .allMatch(next -> state(next).equals("25P02"))
                && (PASSING.matcher(state).matches() || LASTING.matcher(state).matches());
    }

    // The driver gives this no type or state of its own, and translates its message.
    private static boolean isWrongHostName(SQLException thrown) {
        return Causes.of(thrown)
                .flatMap(cause -> Arrays.stream(cause.getStackTrace()))
                .anyMatch(frame -> frame.getMethodName().equals("verifyPeerName"));
    }

    private static String message(SQLException thrown) {
        if (Causes.has(thrown, SocketTimeoutException.class)) {
            return Database.SERVER + " did not answer in time";
        }
        return StoreFailures.oneLine(fromServer(thrown)
                .map(ServerErrorMessage::getMessage)
                .orElse(String.valueOf(
                        ofDriver(thrown).map(SQLException::getMessage).orElse(thrown.getMessage()))));
    }

    private static String state(Throwable thrown) {
        return ofDriver(thrown).map(SQLException::getSQLState).orElse("");
    }

    private static Optional<ServerErrorMessage> fromServer(Throwable thrown) {
        return ofDriver(thrown).map(PSQLException::getServerErrorMessage);
    }

    private static Optional<PSQLException> ofDriver(Throwable thrown) {
        return Causes.of(thrown)
                .filter(PSQLException.class::isInstance)
                .map(PSQLException.class::cast)
                .findFirst();
    }
}
