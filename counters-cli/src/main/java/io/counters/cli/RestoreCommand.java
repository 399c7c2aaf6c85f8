package io.counters.cli;

import io.counters.Counters;
import io.counters.sqlite.SqliteStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = {
            "Copy a namespace from a backup to the store, and compare the two.",
            "Stop the store's clients first. If it is interrupted, run it again."
        })
final class RestoreCommand implements Action {
    @Parameters(index = "0", paramLabel = "FILE", description = "The backup. It is only read.")
    String given = "";

    @Mixin
    final CopyArguments arguments = new CopyArguments();

    @Override
    public void run(Invocation call) throws IOException {
        Path file = Arguments.file(given);
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        try (Counters target =
                call.storeClient().namespace(arguments.targetNamespace(call)).build()) {
            call.note(target.toString());
            checkName(call, file);
            // A client writes beside its SQLite file even to read it, so it gets a copy.
            try (InputStream in = open(file);
                    WorkFolder work = WorkFolder.in(temporary)) {
                Optional<String> fault = copyAndCheck(in, work.database());
                if (fault.isPresent()) {
                    throw unusable(file, fault.get());
                }
                restore(call, file, work.database(), target);
            } catch (IOException | SQLException e) {
                throw new Failure(
                        Exit.REJECTED,
                        "The backup cannot be copied to '" + temporary + "' to be read: " + FileErrors.reason(e)
                                + ". Make room, or name another folder in JAVA_OPTS=-Djava.io.tmpdir=FOLDER");
            }
        }
    }

    private static void checkName(Invocation call, Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw unusable(file, "is a folder");
        }
        Optional<StoreFile> store = StoreFile.of(call.storeUri());
        if (store.isPresent()) {
            store.get().requireApartFrom(file);
        }
        if (new StoreFile(file).hasLog()) {
            throw unusable(
                    file,
                    "has a -wal file beside it, so it is a database that is in use or was not closed. To copy from a"
                            + " store, use 'counters --store sqlite:FILE copy --to URI'");
        }
    }

    private static InputStream open(Path file) {
        try {
            return Files.newInputStream(file);
        } catch (IOException e) {
            throw unusable(file, "cannot be read: " + FileErrors.reason(e));
        }
    }

    private static Optional<String> copyAndCheck(InputStream in, Path copy) throws IOException, SQLException {
        byte[] header = in.readNBytes(BackupFormat.HEADER_BYTES);
        Optional<String> fault = BackupFormat.faultOfHeader(header);
        if (fault.isPresent()) {
            return fault;
        }
        try (OutputStream out = Files.newOutputStream(copy)) {
            out.write(header);
            in.transferTo(out);
        }
        return BackupFormat.faultOfContent(copy, header);
    }

    private void restore(Invocation call, Path file, Path copy, Counters target) throws IOException {
        try (SqliteStore store = SqliteStore.at(copy);
                Counters source = call.otherClient().store(store).build()) {
            requireNamespace(file, call.namespace(), source.admin().namespaces());
            call.note("From the namespace '" + call.namespace() + "' of the file " + file);
            arguments.confirmAnyReplacing(call, target);
            arguments.copy(call, source, target).conclude(call);
        }
    }

    private static void requireNamespace(Path file, String wanted, List<String> held) {
        if (held.contains(wanted)) {
            return;
        }
        String what = held.isEmpty()
                ? "holds no counters: all have expired, or none is of a format that this command reads"
                : "does not hold the namespace '" + wanted + "'. It holds "
                        + held.stream().collect(Collectors.joining("', '", "'", "'"))
                        + "; choose with --namespace, and restore under another name with --to-namespace";
        throw new Failure(Exit.NOT_FOUND, "'" + file + "' " + what + ". Nothing was written");
    }

    private static Failure unusable(Path file, String fault) {
        return new Failure(Exit.USAGE, "'" + file + "' " + fault + ". Nothing was written");
    }
}
