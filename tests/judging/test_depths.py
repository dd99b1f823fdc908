"""A verdict must hold at other depths."""

import math

import numpy as np
import pytest

import workbench
from tests.judging.made_up import MadeUp, Tunable, compare, tune
from tests.support import flat, planned
from workbench.measure.depths import LogsByDepth


@pytest.mark.parametrize(("depths", "other"), [([4], 3), ([1], 2), ([3, 5], 4)])
def test_depths_of_one_parity_settle_nothing(depths, other):
    decision = compare(MadeUp("mine", 0.8), depth=depths).decision
    assert (decision.action, decision.advice) == ("try other depths", f"try it at depth {other} too")
    assert compare(MadeUp("mine", 0.8), depth=[*depths, other]).decision.action == "use it"


def test_compare_and_tune_take_an_odd_and_an_even_depth_by_default():
    comparison = workbench.compare("mvv-lva", "classical", limit=10)
    assert (list(comparison.frame.depth), comparison.decision.action) == ([4, 5], "use it")
    assert planned(None, {"start": "classical"}).depths == [4, 5]


def test_a_study_at_one_depth_alone_settles_nothing(tmp_path):
    decision = tune(Tunable(0.8), tmp_path, depth=4, transfer=[]).decision
    assert decision.advice == "try it at depth 3 too"


def test_the_headline_is_the_mean_over_tuned_and_other_depths(tmp_path):
    ratios = {3: 0.97, 4: 0.90, 5: 0.97, 6: 0.90}
    tuning = tune(Tunable(ratios), tmp_path, depth=4)
    headline = tuning.findings.headline
    assert headline.depths == [4, 5, 6]
    assert headline.low < (0.90 * 0.97 * 0.90) ** (1 / 3) < headline.high
    assert f"{1 - headline.ratio:.1%} fewer nodes" in tuning.decision.measured
    assert "at depths 4 to 6" in tuning.decision.measured
    assert "shrinks" not in flat(tuning)  # odd and even differ, but neither falls
    assert tuning.decision.action == "use it"


@pytest.mark.parametrize(("deep", "action"), [(0.95, "use it"), (1.0, "try other depths"), (1.05, "keep the original")])
def test_a_gain_that_shrinks_is_said_to(deep, action, tmp_path):
    ratios = {3: 0.85, 4: 0.85, 5: deep, 6: deep}
    for result in (compare(MadeUp("mine", ratios), depth=ratios), tune(Tunable(ratios), tmp_path, depth=[3, 4])):
        assert "The gain shrinks with depth, from 1" in result.decision.measured
        assert result.decision.action == action


def test_a_gain_at_the_tuned_depth_alone_is_not_used(tmp_path):
    decision = tune(Tunable({4: 0.85, 5: 1.0}), tmp_path, depth=4, transfer=[100]).decision
    assert decision.action == "try other depths"
    assert "It gains at the depths that it was tuned at, but no gain is shown at depth 5." in decision.trust


def test_an_interval_over_samples_of_several_sizes_covers_the_true_mean():
    chance = np.random.default_rng(0)
    means = {3: -0.02, 4: -0.06, 5: -0.02, 6: -0.06}
    covered = faded = 0
    for _ in range(600):
        shared = chance.normal(0, 0.05, 300)
        logs = {depth: mean + shared + chance.normal(0, 0.05, 300) for depth, mean in means.items()}
        logs[5][60:] = logs[6][15:] = np.nan
        by_depth = LogsByDepth(logs, range(300))
        found = by_depth.at(list(means))
        covered += found.low < math.exp(-0.04) < found.high
        faded += by_depth.fading is not None
    assert 0.93 <= covered / 600 <= 0.985
    assert faded / 600 <= 0.04
