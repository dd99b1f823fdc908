"""Verdicts on time while four other processes keep the machine busy. `verdicts.py` runs this.

Each kind of side is compared with an equal one, and with one that does a fifth more work for the same nodes.
"""

import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import workbench
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Count, Searcher, Stop

BUSY_PROCESSES = 4
COMPARISONS = 100
POSITIONS = 50
USUAL_WORK = 5
MORE_WORK = 6
ENGINE = Path(__file__).parents[1] / "tests/cases/sources/engine.c"
SLOW_ORDER = """static volatile unsigned long long sink;
static int order_score(int victim, int attacker, int killer, int history) {
  unsigned long long hash = history;
  for (int turn = 0; turn < %d; turn++) hash = hash * hash + turn;
  sink = hash;
  return victim ? 20000 + 100 * ((victim - 1) %% 6) - (attacker - 1) %% 6 : killer ? 9000 : history;
}
"""


class Repeating(KernelSearcher):
    """Our own search, which searches each position several times. It keeps its own time, and its counts are cached."""

    def __init__(self, work: int) -> None:
        super().__init__(workbench.orderer("classical"))
        self.work = work

    def search(self, positions: Sequence[workbench.Position], depth: int, stop: Stop) -> list[Count]:
        counts = []
        for position in positions:
            repeats = super().search([position] * self.work, depth, stop)
            counts.append(replace(repeats[0], seconds=sum(count.seconds or 0 for count in repeats)))
        return counts


class InPython(Searcher):
    """A searcher of the user's own, which keeps no time."""

    name = "python"

    def __init__(self, work: int) -> None:
        self.work = work

    def search(self, positions: Sequence[workbench.Position], depth: int, stop: Stop) -> list[Count]:
        counts = []
        for position in positions:
            nodes = depth * len(position.fen)
            sum(number * number for number in range(100 * nodes * self.work))
            counts.append(Count(nodes))
        return counts


def engine(folder: Path, work: int) -> str:
    """Build a small engine in C that spends nearly all its time in a loop, whose length is set by `work`."""
    source = shutil.copy(ENGINE, folder)
    (folder / "order.h").write_text(SLOW_ORDER % (100 * work))
    program = folder / f"engine-{work}"
    subprocess.run(["cc", "-O2", source, "-o", program], check=True)
    return f"uci:{program}"


@contextmanager
def busy_machine() -> Iterator[None]:
    processes = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(BUSY_PROCESSES)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def time_verdicts(baseline: Any, rival: Any, depths: list[int]) -> Counter[str]:
    verdicts = Counter[str]()
    for _ in range(COMPARISONS):
        comparison = workbench.compare(baseline, rival, depth=depths, limit=POSITIONS, progress=False)
        verdicts[comparison.pooled.time_verdict.item()] += 1
    return verdicts


def figures() -> Iterator[tuple[str, int, int]]:
    """For each kind of side, yield its name, the equal pairs that were told apart, and the slower sides found."""
    with tempfile.TemporaryDirectory() as folder, busy_machine():
        kinds: dict[str, tuple[Any, Any, list[int]]] = {
            "our search": (Repeating(USUAL_WORK), Repeating(MORE_WORK), [2, 3]),
            "a UCI engine": (engine(Path(folder), USUAL_WORK), engine(Path(folder), MORE_WORK), [1, 2]),
            "a searcher in Python": (InPython(USUAL_WORK), InPython(MORE_WORK), [1, 2]),
        }
        for name, (usual, slower, depths) in kinds.items():
            told_apart = COMPARISONS - time_verdicts(usual, usual, depths)["inconclusive"]
            yield name, told_apart, time_verdicts(usual, slower, depths)["worse"]
