package io.counters.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.counters.Counters;
import io.counters.core.DistributedCounters;
import io.counters.servers.DeadEnd;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackupCommandTest extends OnSqlite {
    private Path backups;
    private Path file;

    @BeforeEach
    void fill() throws IOException {
        createEveryKind();
        backups = Files.createDirectory(folder.resolve("why? #1 100% é"));
        file = backups.resolve("shop.db");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shop.db", " a b ", "a?mode=memory&b#c", "100%41%", "süß 日本.db"})
    void aBackupIsOneFileOfAnyNameThatRestores(String name) {
        String path = backups.resolve(name).toString();
        String other = "sqlite:" + folder.resolve("other.db");

        assertThat(counters("backup", path).prints(ALL_SIX).err()).contains(path, "6 so far");
        Run.script(other, "restore", path).prints(ALL_SIX);

        assertThat(backups.toFile().list()).containsExactly(name);
        assertHasEveryKind(other, "default");
    }

    @Test
    void lookingIntoABackupLeavesItAsItIs() throws IOException {
        Run backup = counters("backup", file.toString(), "--prefix", "or", "--to-namespace", "old", "--json", "-q");
        backup.prints("{\"total\":1,\"copied\":1,\"mismatchCount\":0,\"mismatches\":[]}");
        assertThat(backup.err()).isEmpty();
        Path moved = Files.move(file, folder.resolve("moved.db"));
        byte[] bytes = Files.readAllBytes(moved);

        Run.script("sqlite:" + moved, "list", "--namespace", "old", "--json")
                .prints("{\"kind\":\"long\",\"name\":\"orders\",\"value\":42}");

        assertThat(moved).hasBinaryContent(bytes);
    }

    @Test
    void anEarlierBackupIsReplacedOnlyWhenThatIsAskedForAndConfirmed() throws IOException {
        byte[] earlier = backUp();
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(folder.resolve("latest"), file);
        application.admin().deleteAtomicLong("orders");

        counters("backup", file.toString(), "--yes").fails(4, "exists", "--replace");
        counters("backup", file.toString(), "--replace").fails(4, "no terminal", "--yes");
        Run.person(uri, "n\n", "backup", file.toString(), "--replace").fails(4, "Not confirmed");
        assertOnlyTheFileIsThere(earlier);

        Run.person(uri, "y\n", "backup", link.toString(), "--replace")
                .prints("in the source: 5, copied: 5, mismatches: 0");
        assertThat(link).isSymbolicLink();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        Run.script("sqlite:" + folder.resolve("other.db"), "restore", file.toString())
                .prints("in the source: 5, copied: 5, mismatches: 0");
    }

    @Test
    void aFileThatAppearsMeanwhileIsNotReplaced() {
        ObservedProvider.Observer intruder = method -> {
            if (method.equals("readableCells")) {
                Files.writeString(file, "mine");
            }
        };

        observed(intruder, "backup", file.toString()).fails(8, "taken the name");

        assertThat(file).hasContent("mine");
    }

    @Test
    void theStoresOwnFilesAreRefusedUnderAnyName() throws IOException {
        Path own = folder.resolve("c.db");
        List<Path> names = List.of(
                own,
                backups.resolve("../c.db"),
                folder.resolve("c.db-wal"),
                folder.resolve("c.db-journal"),
                Files.createSymbolicLink(folder.resolve("soft"), own),
                Files.createLink(folder.resolve("hard"), own));

        for (Path name : names) {
            counters("backup", name.toString(), "--replace", "-y").fails(2, "the store's own file");
        }
        Run.script("JDBC:" + uri, "backup", own.toString(), "--replace", "-y").fails(2, "the store's own file");
        assertHasEveryKind(uri, "default");
    }

    @Test
    void anotherStoreThatIsInUseIsNotReplaced() {
        String other = "sqlite:" + folder.resolve("other.db");
        Run.script(other, "add", "a", "1").prints("1");

        Run.script(other, "backup", folder.resolve("c.db").toString(), "--replace", "-y")
                .fails(4, "in use");
        try (Counters reader = DistributedCounters.builder().uri(other).build()) {
            assertThat(reader.atomicLong("a").get()).isEqualTo(1);
            counters("backup", folder.resolve("other.db").toString(), "--replace", "-y")
                    .fails(4, "in use");
        }
    }

    @Test
    void whatIsNoFilesNameIsRefused() {
        counters("backup", backups.toString()).fails(2, "not a regular file");
        counters("backup", backups + "/new/").fails(2, "name of a file");
        counters("backup", "-").fails(2, "name of a file");
        counters("backup", backups + "/missing/shop.db").fails(2, "no folder", "missing");
        counters("backup", "sqlite:" + file).fails(2, "not a URI");
        assertThat(counters("backup", "etcd://me:hunter2@127.0.0.1:1")
                        .fails(2, "not a URI")
                        .err())
                .doesNotContain("hunter2");
        assertThat(backups).isEmptyDirectory();
    }

    @Test
    void aMistypedOrLostSourceGivesNoEmptyBackup() throws IOException {
        byte[] earlier = backUp();
        Path mistyped = folder.resolve("typo.db");

        replace("--store=sqlite:" + mistyped).fails(3, "no store at", "typo.db");
        replace("--namespace=typo").fails(3, "'typo' has no counters");
        replace("--prefix=typo").fails(3, "start with 'typo'");
        try (DeadEnd closed = DeadEnd.closedPort()) {
            counters(
                            "backup",
                            file.toString(),
                            "--replace",
                            "-y",
                            "--store=etcd://" + closed.address(),
                            "--store-timeout=1s")
                    .fails(7, closed.address());
        }

        assertThat(mistyped).doesNotExist();
        assertOnlyTheFileIsThere(earlier);
    }

    @Test
    void aWriterLeftRunningShowsAndCostsNoEarlierBackup() throws IOException {
        byte[] earlier = backUp();

        Run refused = besideAWriter("backup", file.toString(), "--replace", "-y");

        assertThat(refused.exit()).isEqualTo(10);
        assertThat(refused.out()).containsPattern("differs +long +orders: ").contains("mismatches: 1");
        assertThat(refused.err()).contains("is as it was", "--keep-mismatched");
        assertOnlyTheFileIsThere(earlier);

        Path kept = backups.resolve("kept.db");
        assertThat(besideAWriter("backup", kept.toString(), "--keep-mismatched").exit())
                .isEqualTo(10);
        Run.script("sqlite:" + folder.resolve("other.db"), "restore", kept.toString())
                .prints(ALL_SIX);
    }

    @Test
    void aKilledBackupLooksLikeNoneAndIsClearedAwayByTheNext() throws Exception {
        byte[] earlier = backUp();
        Path beside = backups.resolve("beside.db");

        ChildCommand.killAt(
                "marks",
                () -> counters("backup", beside.toString()).prints(ALL_SIX),
                "--store=observed:" + folder.resolve("c.db"),
                "backup",
                file.toString(),
                "--replace",
                "-y");

        assertThat(file).hasBinaryContent(earlier);
        Files.delete(beside);
        // The backup that ran beside it has left its work alone.
        try (Stream<Path> all = Files.walk(backups)) {
            Path left =
                    all.filter(path -> path.endsWith("unfinished.db")).findAny().orElseThrow();
            counters("restore", left.toString()).fails(2, "not closed");
            counters("restore", Files.copy(left, folder.resolve("rescued.db")).toString())
                    .fails(2, "unfinished backup");
        }
        replace("-q").prints(ALL_SIX);
        assertThat(backups.toFile().list()).containsExactly("shop.db");
    }

    /** Ctrl-C deletes the unfinished file while the command is still running. */
    @Test
    void anUnfinishedFileThatIsDeletedAtTheEndCostsNoEarlierBackup() throws IOException {
        AtomicInteger readsLeft = new AtomicInteger();
        observed(method -> readsLeft.addAndGet(method.equals("snapshotAll") ? 1 : 0), "backup", file.toString())
                .prints(ALL_SIX);
        byte[] earlier = Files.readAllBytes(file);

        Run run = observed(
                method -> {
                    if (method.equals("snapshotAll") && readsLeft.decrementAndGet() == 0) {
                        try (Stream<Path> all = Files.walk(backups)) {
                            all.map(Path::toFile)
                                    .filter(found -> found.getName().startsWith("unfinished.db"))
                                    .forEach(File::delete);
                        }
                    }
                },
                "backup",
                file.toString(),
                "--replace",
                "-y");

        assertOnlyTheFileIsThere(earlier);
        assertThat(run.exit()).isNotZero();
    }

    @Test
    void aFullDiskIsNamedAndCostsNoEarlierBackup() throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/prlimit")), "prlimit is not installed");
        byte[] earlier = backUp();
        createLongs("long name ".repeat(45), 3_000);
        // With its log gone, reading the source needs no room.
        application.close();

        // The driver's native library must still fit.
        Run run = ChildCommand.run(
                List.of("/usr/bin/prlimit", "--fsize=2000000"),
                Map.of("COUNTERS_URI", uri, "COUNTERS_TIMEOUT", "5s"),
                "backup",
                file.toString(),
                "--replace",
                "-y");

        run.fails(8, "cannot be written in '" + backups.toRealPath(), "has room", "is as it was");
        assertOnlyTheFileIsThere(earlier);
    }

    private byte[] backUp() throws IOException {
        counters("backup", file.toString()).prints(ALL_SIX);
        return Files.readAllBytes(file);
    }

    private Run replace(String option) {
        return counters("backup", file.toString(), "--replace", "-y", option);
    }

    private void assertOnlyTheFileIsThere(byte[] content) {
        assertThat(backups.toFile().list()).containsExactly("shop.db");
        assertThat(file).hasBinaryContent(content);
    }
}
