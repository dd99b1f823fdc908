"""What tuning costs besides searching: python benchmarks/tuning.py

First, the share of a whole `tune` call's CPU time that is spent in the compiled search, its report included.
Then each sampler's cost for a trial, early and late in a long study, with a search that takes no time.
"""

import os
import sys
import tempfile
import time
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import workbench
from workbench.searches.player import Player

QUIET: dict[str, Any] = {"cache": False, "progress": False}
SHORT_AND_DEEPER: dict[str, Any] = {
    "depth": 5,  # the default
    "trials": 30,
    "validation": {"from": "validation", "limit": 100},
    "test": {"from": "test", "limit": 200},
    "transfer": [40, 10],
}
TRIALS = 1200


def search_share() -> float:
    inside, deepen = list[float](), Player.deepen

    def timed(player: Player, first: int, last: int) -> None:
        start = time.thread_time()
        deepen(player, first, last)
        inside.append(time.thread_time() - start)

    tiny = {part: {"from": part, "limit": 2} for part in ("train", "validation", "test")}
    with tempfile.TemporaryDirectory() as folder:  # imports and compiles
        workbench.tune("quickstart", out=folder, trials=2, depth=1, **tiny, **QUIET)
    Player.deepen = timed  # type: ignore[method-assign]
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        workbench.tune("quickstart", out=folder, **SHORT_AND_DEEPER, **QUIET)
        total = time.process_time() - start
    Player.deepen = deepen  # type: ignore[method-assign]
    print(
        f"quickstart at depth 5: {sum(inside):.1f} of {total:.1f} CPU seconds in the search, {sum(inside) / total:.0%}"
    )
    return sum(inside) / total


class Instant:
    """Ten parameters and no search. It notes the CPU time at which each trial begins."""

    def __init__(self, parameters: Mapping[str, float], times: list[float]) -> None:
        self.parameters, self.times = parameters, times

    def with_parameters(self, values: Mapping[str, float]) -> "Instant":
        self.times.append(time.process_time())
        return Instant(values, self.times)

    def search(self, positions: Sequence[Any], depth: int, stop: Any) -> list[workbench.Count]:
        return [workbench.Count(1000 + round(1e6 * sum(map(abs, self.parameters.values()))))] * len(positions)


def growth(sampler: str) -> float:
    times: list[float] = []
    start = Instant({f"x{index}": 5.0 for index in range(10)}, times)
    sets = {part: {"from": part, "limit": 2} for part in ("train", "validation", "test")}
    with tempfile.TemporaryDirectory() as folder:
        keys = {"parameters": {"*": [-10, 10]}, "sampler": sampler, "trials": TRIALS, "patience": 0, "report": False}
        workbench.tune(start=start, out=folder, **keys, **sets, **QUIET)
    early, late = ((times[at + 300] - times[at]) / 300 for at in (300, TRIALS - 310))
    print(f"{sampler:<8}{1000 * early:6.1f} ms a trial early,{1000 * late:6.1f} ms late")
    return late / early


def main() -> int:
    warnings.simplefilter("ignore", workbench.InputWarning)
    with tempfile.TemporaryDirectory() as records:
        os.environ["WORKBENCH_DATA"] = records  # nothing is chosen by these looks at test
        share, growths = search_share(), [growth(sampler) for sampler in ("cma-es", "tpe", "random")]
    return 0 if share >= 0.85 and max(growths) < 1.6 else 1


if __name__ == "__main__":
    sys.exit(main())
