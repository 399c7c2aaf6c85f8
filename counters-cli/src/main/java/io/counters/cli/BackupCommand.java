package io.counters.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.counters.Counters;
import io.counters.CountersException;
import io.counters.sqlite.SqliteStore;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = {
            "Copy a namespace to one SQLite file, and compare the two.",
            "Stop the writers first. The file appears, or replaces an earlier one, only when it is complete."
        })
final class BackupCommand implements Action {
    @Parameters(index = "0", paramLabel = "FILE", description = "The file to write.")
    String given = "";

    @Mixin
    final CopyArguments arguments = new CopyArguments();

    @Option(
            names = "--keep-mismatched",
            order = 13,
            description = "Write the file even if it differs from the store, as when writers are running.")
    boolean keepMismatched;

    @Override
    public void run(Invocation call) throws IOException {
        Path file = resolved(Arguments.file(given));
        Counters source = call.counters();
        Optional<StoreFile> store = StoreFile.of(call.storeUri());
        if (store.isPresent()) {
            store.get().requireExists();
            store.get().requireApartFrom(file);
        }
        boolean replacing = confirmAnyReplacing(call, file);
        call.note("To the file " + file);

        CopyResult result;
        try (WorkFolder work = WorkFolder.in(folderOf(file))) {
            result = write(call, source, work.database());
            if (result.matches() || keepMismatched) {
                BackupFormat.finish(work.database());
                rename(work.database(), file, replacing);
            }
        } catch (IOException | SQLException e) {
            throw new Failure(
                    Exit.REJECTED,
                    "The backup cannot be written in '" + folderOf(file) + "': " + FileErrors.reason(e)
                            + ". Check that the folder is writable and has room. " + unwritten(file));
        }
        result.print(call);
        if (!result.matches()) {
            throw new Failure(
                    Exit.MISMATCHED,
                    keepMismatched
                            ? "'" + file + "' is written, but differs from the store"
                            : "The backup differs from the store. " + unwritten(file)
                                    + ". Stop the writers or repair what is damaged, or add --keep-mismatched");
        }
    }

    /** Follows links, so that the file is replaced and not a link to it. */
    private static Path resolved(Path file) throws IOException {
        if (Files.isRegularFile(file)) {
            return file.toRealPath();
        } else if (Files.exists(file, NOFOLLOW_LINKS)) {
            throw new Failure(Exit.USAGE, "'" + file + "' is not a regular file; give a file's name, as in shop.db");
        } else if (!Files.isDirectory(folderOf(file))) {
            throw new Failure(Exit.USAGE, "There is no folder '" + folderOf(file) + "'");
        }
        return folderOf(file).toRealPath().resolve(file.getFileName());
    }

    private boolean confirmAnyReplacing(Invocation call, Path file) throws IOException {
        // SQLite would apply that log to the new file.
        if (new StoreFile(file).mayBeOpen()) {
            throw new Failure(
                    Exit.REFUSED,
                    "'" + file + "' has a -wal file beside it, so it is a database that is in use or was not closed;"
                            + " give another file");
        }
        if (!Files.exists(file)) {
            return false;
        }
        if (!arguments.replace) {
            throw new Failure(Exit.REFUSED, "'" + file + "' exists; add --replace, or give another file");
        }
        call.confirm("Replace the file '" + file + "'");
        return true;
    }

    private CopyResult write(Invocation call, Counters source, Path database) throws SQLException {
        BackupFormat.begin(database);
        try (SqliteStore store = SqliteStore.at(database);
                Counters target = call.otherClient()
                        .store(store)
                        .namespace(arguments.targetNamespace(call))
                        .build()) {
            try {
                return arguments.copy(call, source, target);
            } catch (CountersException e) {
                throw FileErrors.ofDatabase(e, store).orElseThrow(() -> e);
            }
        }
    }

    private static void rename(Path finished, Path file, boolean replacing) throws IOException {
        if (replacing && Files.exists(file)) {
            Files.setPosixFilePermissions(finished, Files.getPosixFilePermissions(file));
        }
        sync(finished);
        if (replacing) {
            Files.move(finished, file, ATOMIC_MOVE);
        } else {
            // This fails if another backup has taken the name meanwhile.
            Files.move(finished, file);
        }
        try {
            sync(folderOf(file));
        } catch (IOException e) {
            // Not every file system can sync a folder, and the backup is in its place.
        }
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    private static Path folderOf(Path file) {
        return Optional.ofNullable(file.getParent()).orElse(file);
    }

    private static String unwritten(Path file) {
        return "'" + file + (Files.exists(file) ? "' is as it was" : "' was not written");
    }
}
