package io.counters.core.latch;

import io.counters.core.call.Call;
import io.counters.core.store.CellAccess;
import io.counters.core.write.Engine;
import io.counters.spi.Cell;
import io.counters.spi.Mark;
import io.counters.spi.Page;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads which tasks a latch has recorded, at all its sites. Every method blocks. */
record Tasks(Engine engine, Latch latch) {
    /** Returns those of up to 100 tasks that any of these cells records at this stage. */
    Set<String> among(Call call, List<String> keys, Stage stage, List<String> tasks) {
        Set<String> marks = tasks.stream().map(stage::mark).collect(Collectors.toSet());
        return keys.stream()
                .flatMap(key -> engine.cells().snapshot(call, key, marks).stream())
                .flatMap(found -> found.marks().keySet().stream())
                .flatMap(stage::task)
                .collect(Collectors.toSet());
    }

    Set<String> finishedAmong(Call call, List<String> tasks) {
        return among(call, latch.taskKeys(Stage.FINISHED, tasks), Stage.FINISHED, tasks);
    }

    /** Returns the cells among these that record tasks at this stage. */
    List<Cell> holders(Map<String, Cell> cells, Stage stage) {
        return latch.taskKeys(stage).stream()
                .filter(cells::containsKey)
                .map(cells::get)
                .toList();
    }

    Page<String> page(Call call, Cell holder, Stage stage, Optional<String> cursor) {
        Page<Mark> page = engine.cells().marks(call, holder, cursor);
        return new Page<>(
                page.items().stream().map(Mark::name).flatMap(stage::task).toList(), page.next());
    }

    /** Returns every task that these cells record at this stage. */
    Set<String> all(Call call, Map<String, Cell> cells, Stage stage) {
        return holders(cells, stage).stream()
                .flatMap(holder -> CellAccess.pages(cursor -> page(call, holder, stage, cursor)))
                .collect(Collectors.toCollection(HashSet::new));
    }
}
