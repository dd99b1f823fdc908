"""Made-up searchers whose true cost and time are known, so that the right decision is known too."""

import math
import random

import workbench
from workbench import Count, suites

QUIET = {"progress": False, "jobs": 1}


class MadeUp(workbench.Searcher):
    """An exact search that needs `ratios[depth]` of the usual nodes, give or take each position's luck."""

    exact_search = "made up"

    def __init__(self, name, ratios=1.0, time=1.0, luck=0.03):
        self.name, self.ratios, self.time, self.luck = name, ratios, time, luck

    def ratio(self, position, depth):
        return self.ratios[depth] if isinstance(self.ratios, dict) else self.ratios

    def search(self, positions, depth, stop):
        counts = []
        for position in positions:
            luck = random.Random(f"{self.name} {self.parameters} {position.fen} {depth}").gauss(0, self.luck)
            nodes = round(100_000 * depth * self.ratio(position, depth) * math.exp(luck))
            counts.append(Count(nodes, 0, seconds=0.001 * self.time))
        return counts


class Tunable(MadeUp):
    """With `on`, it has its `ratios`. It starts without."""

    def __init__(self, ratios, on=False):
        super().__init__("tunable", ratios)
        self.parameters = {"on": on}

    def with_parameters(self, values):
        return type(self)(self.ratios, **values)

    def ratio(self, position, depth):
        return super().ratio(position, depth) if self.parameters["on"] else 1


def compare(*rivals, depth=(3, 4), limit=60, **keys):
    return workbench.compare(MadeUp("usual"), *rivals, depth=list(depth), limit=limit, **QUIET, **keys)


def tune(start, out, **keys):
    positions = suites.load("train", limit=400).positions
    sets = (
        {}
        if "positions" in keys
        else {"train": positions[:70], "validation": positions[70:100], "test": positions[100:]}
    )
    method = {"parameters": {"on": True}, "sampler": "random", "trials": 6, "report": False}
    return workbench.tune(start=start, out=out, **sets | method | QUIET | keys)
