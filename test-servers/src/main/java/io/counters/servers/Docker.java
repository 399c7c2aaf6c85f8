package io.counters.servers;

import java.util.List;
import org.opentest4j.TestAbortedException;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** The fall-back for a server that is not installed: one node, which cannot be killed or frozen. */
final class Docker {
    private Docker() {}

    /**
     * Describes a container that publishes these ports under their own numbers, on loopback only.
     *
     * @param missing why the local server cannot be used: the reason for the skip if Docker is absent
     */
    static GenericContainer<?> container(String missing, String image, List<Integer> ports) {
        if (!DockerClientFactory.instance().isDockerAvailable()) {
            throw new TestAbortedException(missing + ", or start Docker");
        }
        GenericContainer<?> container = new GenericContainer<>(image);
        container.setExposedPorts(ports);
        container.setPortBindings(
                ports.stream().map(p -> Loopback.address(p) + ":" + p).toList());
        return container;
    }
}
