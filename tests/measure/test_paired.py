import numpy as np
import pytest
from scipy import stats

from workbench.measure.paired import estimate


def test_independent_positions_give_students_interval():
    logs = np.random.default_rng(0).normal(-0.02, 0.1, 50)
    found, interval = estimate(logs, range(50)), stats.ttest_1samp(logs, 0).confidence_interval()
    assert (found.ratio, found.low, found.high) == pytest.approx(np.exp([logs.mean(), *interval]))


def test_copies_within_a_game_add_no_confidence():
    logs = np.random.default_rng(1).normal(0, 0.1, 20)
    alone, copied = estimate(logs, range(20)), estimate(np.repeat(logs, 5), np.repeat(np.arange(20), 5))
    assert (copied.low, copied.high) == pytest.approx((alone.low, alone.high))


def test_several_intervals_hold_together():
    random = np.random.default_rng(2)
    alarms = [
        any(estimate(random.normal(0, 0.1, 30), range(30), comparisons=5).verdict != "inconclusive" for _ in range(5))
        for _ in range(1000)
    ]
    assert 0.03 < np.mean(alarms) < 0.07


def test_one_position_gives_no_interval():
    found = estimate([-0.5], ["game"])
    assert (found.low, found.verdict) == (None, "inconclusive")


def test_the_positions_needed_mostly_settle_it():
    random, logs = np.random.default_rng(3), np.tile([-0.11, 0.09], 20)
    needed = estimate(logs, range(40)).positions_needed
    settled = [estimate(random.normal(-0.01, 0.1, needed), range(needed)).verdict == "better" for _ in range(300)]
    assert 0.7 < np.mean(settled) < 0.9
