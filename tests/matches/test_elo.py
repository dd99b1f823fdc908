import math
import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import minimize

from workbench import InputError
from workbench.measure.elo import SCORES, Sprt, estimate

SIMULATION = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "sprt.py"))


def test_many_pairs_give_the_textbook_figures():
    tally = [300, 1800, 4000, 2400, 500]
    scores = np.repeat(SCORES, tally)
    mean, error = scores.mean(), scores.std() / math.sqrt(len(scores))
    expected = [-400 * math.log10(1 / (mean + side * 1.96 * error) - 1) for side in (0, -1, 1)]
    assert estimate(tally) == pytest.approx(expected, abs=0.05)
    low, high = (1 / (1 + 10 ** (-elo / 400)) for elo in (20, 25))
    textbook = (high - low) * (2 * mean - low - high) / (2 * error**2)
    assert Sprt(20, 25, model="logistic").llr(tally) == pytest.approx(textbook, rel=0.01)


def test_the_two_kinds_of_elo():
    tally = [100, 2000, 5700, 2090, 110]
    assert Sprt.parse("0,5,logistic").llr(tally) == pytest.approx(-1.98, abs=0.005)
    assert Sprt.parse("0,5").llr(tally) == Sprt.parse("0,5,normalized").llr(tally) == pytest.approx(1.12, abs=0.005)
    assert Sprt.parse((0, 5, 0.1, 0.2, "normalized")) == Sprt(0, 5, 0.1, 0.2, "normalized")


@pytest.mark.parametrize("tally", [[3, 20, 41, 30, 6], [9, 4, 2, 1, 1]])
def test_the_normalized_ratio_is_that_of_a_general_optimiser(tally):
    def best(elo):
        def gap(chances):
            mean = chances @ SCORES
            return mean - 0.5 - elo * math.log(10) / 800 * math.sqrt(2 * chances @ (np.array(SCORES) - mean) ** 2)

        rules = [{"type": "eq", "fun": rule} for rule in (gap, lambda chances: chances.sum() - 1)]
        return -minimize(lambda p: -np.log(p) @ tally, [0.2] * 5, bounds=[(1e-6, 1)] * 5, constraints=rules).fun

    assert Sprt(-10, 60, model="normalized").llr(tally) == pytest.approx(best(60) - best(-10), abs=1e-3)


@pytest.mark.parametrize("bound", [5, 200])
@pytest.mark.parametrize("pairs", [1, 50, 100_000])
def test_one_sided_tallies_have_a_normalized_ratio(bound, pairs):
    ratios = [Sprt(-bound, bound, model="normalized").llr(tally.tolist()) for tally in pairs * np.eye(5, dtype=int)]
    assert min(ratios[3:]) > 0
    assert ratios == pytest.approx([-ratio for ratio in reversed(ratios)], rel=1e-3, abs=1e-3)


def test_a_short_streak_proves_nothing():
    assert estimate([0, 0, 0, 0, 1]) == (math.inf, -math.inf, math.inf)
    assert estimate([0, 0, 0, 0, 3])[1] < 0 < estimate([0, 0, 0, 0, 20])[1]
    elo, low, high = estimate([0, 0, 10, 0, 0])
    assert (elo, low) == (0, pytest.approx(-high)) and high > 50
    assert Sprt(0, 10).decision([0, 0, 0, 0, 20]) is None


def test_the_interval_covers_the_truth():
    assert 0.92 <= SIMULATION["coverage"](elo=30, draws=0.3, pairs=60, runs=600) <= 0.98


@pytest.mark.parametrize(("truth", "wrong", "rate"), [(0, "H1", 0.05), (80, "H0", 0.15)])
def test_the_sprt_errs_at_its_stated_rates(truth, wrong, rate):
    sprt = Sprt(0, 80, 0.05, 0.15, "logistic")
    decisions = [decision for decision, _ in SIMULATION["sprt_runs"](sprt, truth, 0.3, runs=600)]
    assert rate / 3 < decisions.count(wrong) / 600 < rate + 2 * math.sqrt(rate * (1 - rate) / 600)


@pytest.mark.parametrize("value", ["5", "5,0", "0,5,0.05", "0,5,0.7,0.05", "a,b", "0,5,bayes", "0,500,normalized"])
def test_bad_bounds_are_refused(value):
    with pytest.raises(InputError, match="sprt"):
        Sprt.parse(value)
