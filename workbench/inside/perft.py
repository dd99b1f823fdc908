"""`perft`: the leaves of the full move tree, which checks the move generator."""

import time
from collections.abc import Sequence

from workbench import suites
from workbench.inside.spec import PerftSpec
from workbench.kernel.machine import Machine
from workbench.kernel.settings import Settings
from workbench.measure.runner import Runner
from workbench.measure.searcher import Count, Searcher, Stop
from workbench.reports.result import Rows
from workbench.specs.kinds import check_depths
from workbench.specs.spec import command
from workbench.suites import Position


class Perft(Searcher):
    name = "perft"

    def search(self, positions: Sequence[Position], depth: int, stop: Stop) -> list[Count]:
        machine = Machine(Settings(table_bits=0))
        counts = []
        machine.watch(stop.flag)
        for position in positions:
            machine.set_up(position.fen, position.moves)
            machine.perft(1)  # loads the compiled code before the clock runs
            start = time.perf_counter()
            counts.append(Count(machine.perft(depth), seconds=time.perf_counter() - start))
        return counts


@command(PerftSpec)
def perft(spec: PerftSpec) -> Rows:
    """Count the leaves of the full tree of legal moves at a depth, to check the move generator.

    If the positions come from a perft suite, the column `expected` has the count that the suite gives.
    """
    import pandas as pd

    depths = check_depths(spec.depth)
    suite = suites.load(spec.positions, limit=spec.limit, skip_invalid=spec.skip_invalid)
    with Runner(spec.jobs, spec.scheduler, cache=False, progress=spec.progress) as runner:
        found = runner.run_all([(Perft(), depth) for depth in depths], suite.positions)
    rows = [
        (position.root_fen, count.nodes, count.seconds, position.id, depth, position.tags.get(f"D{depth}"))
        for depth, counts in zip(depths, found, strict=True)
        for position, count in zip(suite.positions, counts, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["fen", "leaves", "seconds", "id", "depth", "expected"])
    return Rows(frame.assign(expected=pd.to_numeric(frame.expected, errors="coerce").astype("Int64")))
