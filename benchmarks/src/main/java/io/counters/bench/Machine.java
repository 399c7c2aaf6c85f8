package io.counters.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Says what the figures were measured on. */
final class Machine {
    private static final Path CPU_INFO = Path.of("/proc/cpuinfo");

    private Machine() {}

    static String describe() throws IOException {
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        String processor = (Files.exists(CPU_INFO) ? Files.readAllLines(CPU_INFO) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("model name"))
                        .map(line -> line.substring(line.indexOf(':') + 1).strip())
                        .findFirst()
                        .orElse(system.getArch());
        return "%d cores of %s, %d GB, %s, Java %s"
                .formatted(
                        system.getAvailableProcessors(),
                        processor,
                        Math.round(system.getTotalMemorySize() / (double) (1 << 30)),
                        system.getName(),
                        System.getProperty("java.version"));
    }
}
