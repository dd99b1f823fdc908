"""Only a clear difference in time changes a decision. No test here reads a real clock: see `benchmarks/verdicts.py`."""

import math
import runpy
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import workbench
from tests.judging.made_up import QUIET, MadeUp, Tunable, compare, tune
from tests.support import flat
from workbench import Count
from workbench.kernel import lending
from workbench.measure import clock, kernel_searcher, runner
from workbench.measure.paired import Measured, Paired

EXAMPLE = Path(__file__).parents[2] / "examples/alphabeta.py"


def timed(seconds):
    return Measured.of([[Count(1000, seconds=second) for second in seconds]])


@pytest.mark.parametrize("noise", ["in bursts", "for a whole run"])
def test_noise_that_neighbouring_searches_share_is_seldom_called_a_difference(noise):
    chance = np.random.default_rng(0)

    def seconds():
        shared = np.repeat(chance.normal(0, 0.2, 20), 20) if noise == "in bursts" else chance.normal(0, 0.012)
        return np.exp(shared + chance.normal(0, 0.02, 400))

    verdicts = [Paired(timed(seconds()), timed(seconds()), range(400)).time.verdict for _ in range(200)]
    assert verdicts.count("inconclusive") >= 185


@pytest.mark.parametrize(("time_ratio", "action"), [(1.045, "use it"), (1.2, "keep the original")])
def test_only_a_clear_difference_changes_a_decision(time_ratio, action):
    assert compare(MadeUp("mine", 0.8, time_ratio)).decision.action == action


def test_a_study_gives_its_time_with_an_interval(tmp_path):
    tuning = tune(Tunable(0.8), tmp_path, depth=[3, 4])
    assert "the winner takes 1.00 times as long (0.96 to 1.04)" in flat(tuning)
    assert tuning.summary["test"]["time_low"] < 1 < tuning.summary["test"]["time_high"]


def test_a_searchers_first_call_is_not_charged(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(runner, "thread_clock", lambda: lambda: now[0])
    monkeypatch.setattr(runner, "runs_without_waiting", lambda call: call() or True)

    class Compiling(workbench.Searcher):
        name, fingerprint, is_compiled = "compiling", "seen whole, so it gets no spot check", False

        def search(self, positions, depth, stop):
            now[0] += len(positions) + (0 if self.is_compiled else 1000)
            self.is_compiled = True
            return [Count(1)] * len(positions)

    assert list(workbench.count(Compiling(), limit=5, depth=3, cache=False, **QUIET).frame.seconds) == [1] * 5


def test_our_steps_are_compiled_before_a_search_in_python_is_timed(monkeypatch):
    """This search tells of a cutoff only at depth 4, which no shallow search reaches."""
    compiled_at_each_reading = []
    monkeypatch.setattr(
        lending, "cut_off", type(lending.cut_off)(lending.cut_off.py_func, None, lending.cut_off.targetoptions)
    )
    monkeypatch.setattr(
        kernel_searcher, "clock", lambda: compiled_at_each_reading.append(len(lending.cut_off.overloads)) or 0
    )

    @workbench.algorithm
    def late(board, depth, ordering):
        moves = ordering.moves(board, depth)
        if depth == 4:
            moves.cutoff(next(iter(moves)))
        return 1

    monkeypatch.setattr("workbench.runs.watch.Watch.over", classmethod(lambda kind, *_: kind({})))
    workbench.count("classical", limit=2, depth=4, search=late, **QUIET)
    assert set(compiled_at_each_reading) == {1}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells")
def test_work_that_waits_for_something_else_is_told_from_work_in_the_thread():
    assert not clock.runs_without_waiting(lambda: time.sleep(0.001))
    assert any(clock.runs_without_waiting(lambda: math.factorial(500)) for _ in range(20))


def test_two_exact_searches_of_ones_own_are_judged_by_nodes():
    plain = runpy.run_path(str(EXAMPLE))["plain"]

    @workbench.algorithm(exact=True)
    def twice(board, depth, ordering):
        plain(board, depth, ordering)
        count = plain(board, depth, ordering)
        return Count(2 * count.nodes + 100, count.score)

    sides = [workbench.searcher("mvv-lva", search) for search in (twice, plain)]
    assert workbench.compare(*sides, depth=[1, 2], limit=4, **QUIET).decision.action == "use it"
