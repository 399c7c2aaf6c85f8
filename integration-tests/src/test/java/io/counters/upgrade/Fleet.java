package io.counters.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.counters.processes.ChildJvm;
import io.counters.processes.RunFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * A process on the release's jars and one on today's classes, each with a client for every site and one with none. In
 * the place where the fleet starts, today's clients clean up in the background every second.
 */
record Fleet(WorkerProcess release, WorkerProcess today, Place place) implements AutoCloseable {
    static final String NO_SITE = "-";
    static final String EAST = "east";
    static final String WEST = "west";

    private static final List<String> SITES = List.of(NO_SITE, EAST, WEST);

    static Fleet start(Path releaseJars, String name, String uri) throws IOException {
        Path logs = RunFolder.create("upgrades", name);
        String releasePath = releaseJars + "/*" + File.pathSeparator + Path.of("target", "test-classes");
        var place = new Place(uri, "default");
        var fleet = new Fleet(
                new WorkerProcess(logs.resolve("release.log"), releasePath),
                new WorkerProcess(logs.resolve("today.log"), ChildJvm.SAME_CLASS_PATH, place.namespace()),
                place);
        assertThat(fleet.release.library()).startsWith(releaseJars);
        assertThat(fleet.today.library()).startsWith(Path.of("..", "counters-core"));
        return fleet;
    }

    /** Returns the same processes, with clients of another place. */
    Fleet in(Place other) {
        return new Fleet(release, today, other);
    }

    Client releaseAt(String site) {
        return new Client(release, place, site);
    }

    Client todayAt(String site) {
        return new Client(today, place, site);
    }

    Group everyone() {
        return at(SITES.toArray(String[]::new));
    }

    /** Returns the release's client and today's, in turn, of each of these sites. */
    Group at(String... sites) {
        return new Group(Stream.of(sites)
                .flatMap(site -> Stream.of(releaseAt(site), todayAt(site)))
                .toList());
    }

    /** Runs the work while both processes sweep without a pause, and lets every client sweep once more after it. */
    void whileSweeping(Runnable work) {
        var working = new AtomicBoolean(true);
        var sweepers = CompletableFuture.allOf(sweeper(release, working), sweeper(today, working));
        try {
            work.run();
        } finally {
            working.set(false);
        }
        sweepers.join();
        everyone().call(Request.SWEEP, "");
    }

    private CompletableFuture<Void> sweeper(WorkerProcess process, AtomicBoolean working) {
        Runnable sweeps = () -> {
            for (int turn = 0; working.get(); turn++) {
                new Client(process, place, SITES.get(turn % SITES.size())).sweep();
            }
        };
        return CompletableFuture.runAsync(sweeps, task -> new Thread(task, "sweeper").start());
    }

    @Override
    public void close() {
        release.close();
        today.close();
    }
}
