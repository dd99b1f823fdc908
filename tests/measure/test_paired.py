import numpy as np
import pytest
from scipy import stats

from workbench.measure.paired import estimate, ratio_of_totals
from workbench.measure.timing import spread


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


def games_of_skewed_costs(random, games):
    """Four positions a game, which share its cost and its luck. The true ratio of totals is 1.2."""
    groups = np.repeat(np.arange(games), 4)
    theirs = random.lognormal(8, 0.8, games)[groups] * random.lognormal(0, 0.5, len(groups))
    luck = random.lognormal(-0.02, 0.2, games)[groups] * random.lognormal(-0.02, 0.2, len(groups))
    return 1.2 * theirs * luck, theirs, groups.tolist()


@pytest.mark.parametrize(("games", "least"), [(10, 0.9), (60, 0.92)])
def test_a_ratio_of_totals_is_covered(games, least):
    random = np.random.default_rng(4)
    found = [ratio_of_totals(*games_of_skewed_costs(random, games)) for _ in range(2000)]
    assert least < np.mean([it.low < 1.2 < it.high for it in found]) < 0.975


@pytest.mark.parametrize("timed", [5, 20])
def test_a_ratio_of_times_from_a_sample_is_covered(timed):
    random, places, covered = np.random.default_rng(5), list(range(4 * timed)), []
    for _ in range(2000):
        *sides, groups = games_of_skewed_costs(random, 100)
        times = [
            spread(nodes, nodes[places] * rate * random.lognormal(0, 0.1, timed).repeat(4), places, timed)
            for nodes, rate in zip(sides, (1.5, 1), strict=True)
        ]
        found = ratio_of_totals(*times, groups, games=timed)
        covered.append(found.low < 1.8 < found.high)
    assert 0.91 < np.mean(covered) < 0.99


@pytest.mark.parametrize(
    ("ours", "theirs", "ratio"), [([0, 0], [1, 2], 0), ([3, 0], [1, 2], 1), ([1, 2], [0, 0], np.nan)]
)
def test_totals_that_rest_on_under_two_games_give_no_interval(ours, theirs, ratio):
    found = ratio_of_totals(ours, theirs, "ab")
    assert (found.ratio, found.low) == (pytest.approx(ratio, nan_ok=True), None)
