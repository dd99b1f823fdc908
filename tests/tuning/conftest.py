import math
import random
from functools import cache

import pytest

import workbench
from workbench import Count, suites


class Bowl:
    """A made-up search that is cheapest at x = 7, y = -3, with `flag` on. Each position has luck of its own."""

    name = "bowl"

    def __init__(self, parameters=None, slope=0.01, luck=0.02, log=None):
        self.parameters = parameters or {"x": 0, "y": 0.0, "flag": False}
        self.slope, self.luck, self.log = slope, luck, [] if log is None else log

    def with_parameters(self, values):
        return type(self)(self.parameters | values, self.slope, self.luck, self.log)

    def cost(self, position, depth):
        x, y, flag = self.parameters.values()
        luck = random.Random(f"{position.fen} {x} {y} {flag}").gauss(0, self.luck)
        return self.slope * ((x - 7) ** 2 + (y + 3) ** 2 + 5 * (not flag)) + luck

    def search(self, positions, depth, stop):
        self.log += [(position.fen, depth, tuple(self.parameters.values())) for position in positions]
        return [Count(round(10_000 * depth * math.exp(self.cost(position, depth)))) for position in positions]


@cache
def _positions():
    return suites.load("train", limit=400).positions


@pytest.fixture
def no_spot_checks(monkeypatch):
    """For the tests that count each search of the tuner itself."""
    monkeypatch.setattr("workbench.runs.run.Run.watch_sides", lambda *_: None)


@pytest.fixture
def bowl():
    return Bowl


@pytest.fixture
def positions():
    return _positions()


@pytest.fixture
def sets(positions):
    return {"train": positions[:100], "validation": positions[100:130], "test": positions[130:190]}


@pytest.fixture
def tune(tmp_path, sets):
    """A small study of a `Bowl` by CMA-ES, unless the keys say otherwise."""

    def run(out="study", **keys):
        usual = {"start": Bowl(), "parameters": {"x": [-10, 10], "y": [-10, 10], "flag": True}, "depth": 2, **sets}
        quick = {"sampler": "cma-es", "trials": 20, "jobs": 1, "progress": False, "report": False}
        return workbench.tune(out=tmp_path / out, **usual | quick | keys)

    return run
