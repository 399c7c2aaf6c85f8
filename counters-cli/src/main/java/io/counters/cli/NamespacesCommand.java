package io.counters.cli;

import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "namespaces", description = "List the store's namespaces. It reads the whole store.")
final class NamespacesCommand implements Action {
    record Entry(String namespace) {}

    @Override
    public void run(Invocation call) {
        DamagedRecords.passOver(call, damaged -> {
            List<String> namespaces = call.counters().admin().namespaces();
            namespaces.forEach(namespace -> call.print(namespace, new Entry(namespace)));
            if (namespaces.isEmpty()) {
                call.note("Nothing found. Is this the right store?");
            }
        });
    }
}
