import numpy as np
import pytest
from scipy import stats

import workbench
from tests.support import BENCH
from workbench import Count, suites
from workbench.browsing.report import render

FENS = BENCH[:40]


class Made:
    """An exact search with the given share of the nodes at each depth, and the given time a node."""

    exact_search = "made"

    def __init__(self, name, shares, pace=1.0, seed=0):
        self.name, self.shares, self.pace = name, shares, pace
        noise = np.random.default_rng(seed).normal(0, 0.03, len(FENS))
        self.luck = dict(zip(FENS, np.exp(noise - noise.mean()), strict=True))

    def search(self, positions, depth, stop):
        nodes = [round(10**depth * self.shares[depth] * self.luck[position.fen]) for position in positions]
        return [Count(own, seconds=own * self.pace * 1e-7) for own in nodes]


def compare(*others):
    depths = list(others[0].shares)
    return workbench.compare(Made("base", dict.fromkeys(depths, 1), seed=99), *others, positions=FENS, depth=depths)


def shown(comparison):
    return [
        " ".join(text.split()) for text in (str(comparison), comparison._repr_html_(), render(comparison, "markdown"))
    ]


def test_a_slower_orderer_is_called_slower_everywhere():
    comparison = compare(Made("a", {4: 0.8}, pace=1.5))
    row = comparison.frame.iloc[0]
    assert (row.verdict, row.time_verdict) == ("better", "worse")
    assert row.time_low < 1.2 < row.time_high
    assert all("takes 1.20 times as long" in text and "This is one depth" in text for text in shown(comparison))
    assert "**Decision: keep base.**" in render(comparison, "markdown")


def test_a_slower_orderer_that_is_not_first_is_named():
    comparison = compare(Made("a", {4: 0.5, 5: 0.5}), Made("b", {4: 0.8, 5: 0.8}, pace=1.5, seed=1))
    assert all("Decision: use a." in text for text in shown(comparison))
    assert [it.action for it in comparison.decisions.values()] == ["use it", "keep the original"]


def test_depths_are_pooled_and_said_to_disagree():
    comparison = compare(Made("a", {4: 1.1, 5: 0.8}))
    nodes = comparison.counts.frame.pivot(index="id", columns=["orderer", "depth"], values="nodes")
    logs = np.log(nodes["a"] / nodes["base"]).mean(axis=1)
    wanted = np.exp([logs.mean(), *stats.ttest_1samp(logs, 0).confidence_interval()])
    assert comparison.pooled.loc[0, ["ratio", "low", "high"]].tolist() == pytest.approx(wanted)
    assert comparison.frame.verdict.tolist() == ["worse", "better"]
    assert all(
        "disagree about the candidate a:" in text and "clearly worse at depth 4" in text for text in shown(comparison)
    )


def test_depths_that_agree_need_both_parities():
    assert "disagree" not in str(compare(Made("a", {4: 0.9, 5: 0.8})))
    assert "all even" in shown(compare(Made("a", {4: 1.1, 6: 1.2})))[0]


def test_orderers_are_told_apart_by_their_paired_difference():
    close = compare(Made("a", {5: 0.874}), Made("b", {5: 0.876}, seed=1), Made("c", {5: 0.95}, seed=2))
    assert all("it cannot be told from b." in text for text in shown(close))
    steady = compare(Made("a", {5: 0.874}), Made("b", {5: 0.876}))  # the same luck in every position
    assert steady.frame.high[0] > steady.frame.low[1]
    assert steady.pooled.leads.tolist() == [True, False]


class Cached:
    """Each position takes it a twentieth of a second at a pace of 1, by its own account."""

    def __init__(self, name, pace, key):
        self.name, self.pace, self.fingerprint, self.seen = name, pace, f"{key}/{name}", []

    def search(self, positions, depth, stop):
        self.seen += positions
        return [Count(1000, seconds=0.05 * self.pace) for _ in positions]


def test_cached_counts_are_timed_on_a_bounded_sample_of_whole_games(tmp_path):
    base, other = Cached("base", 1, tmp_path), Cached("other", 0.5, tmp_path)
    positions = list(suites.load("games", limit=120).positions)
    workbench.count(base, positions, 1)
    base.seen.clear()
    comparison = workbench.compare(base, other, positions=positions, depth=1)
    assert (len(set(base.seen)), len({position.game for position in base.seen})) == (24, 2)
    assert comparison.frame.time_ratio[0] == pytest.approx(0.5)
    assert all("24 of the 120 positions" in text for text in shown(comparison))
    counts = workbench.count(base, positions, 1)
    assert counts.totals.seconds[0] == pytest.approx(6)
    assert "36 of the 120 positions" in render(counts, "markdown")


@pytest.mark.parametrize("search", ["exact", "engine"])
def test_the_answer_fits_a_screen_and_the_details_have_the_rest(cli, search):
    words = "compare", "classical", "modern", "--depth", "3,4", "--limit", 20, "--search", search
    for _ in ("fresh", "from the cache"):
        lines = cli(*words, "--set", "rule.quiets.add.piece_square=50")[1].splitlines()
        assert len(lines) <= 20 and max(map(len, lines)) <= 100
    details = cli(*words, "--details")[1]
    assert "Cutoffs in the search to depth 4" in details and details.splitlines()[-1].startswith("Decision: ")


def test_advice_that_nobody_can_take_is_left_out():
    near, far = (compare(Made("a", {4: share})) for share in (0.992, 0.9999))
    assert far.frame.positions_needed[0] > 10**5 > near.frame.positions_needed[0]
    assert ["would settle it" in it.details() for it in (near, far)] == [True, False]


def test_count_takes_several_orderers_and_leads_with_their_totals(cli):
    lines = cli("count", "hash", "classical", "--limit", 3, "--depth", 2)[1].splitlines()
    assert [line.split()[0] for line in lines[2:5]] == ["orderer", "hash", "classical"]


def test_a_position_that_is_left_out_does_not_count_toward_agreement():
    class Fickle:
        """Where the rival ends short, it has another move."""

        def __init__(self, name):
            self.name = name

        def search(self, positions, depth, stop):
            short = [self.name == "rival" and position.fen == BENCH[0] for position in positions]
            return [workbench.Count(10, 0, "a1a2" if is_short else "e2e4", is_short=is_short) for is_short in short]

    with pytest.warns(workbench.InputWarning, match="left out"):
        comparison = workbench.compare(Fickle("baseline"), Fickle("rival"), positions=BENCH[:4], depth=2)
    assert (comparison.frame.positions[0], comparison.frame.move_agreement[0]) == (3, 1)


def test_searches_to_a_number_of_nodes_are_not_said_to_hit_the_budget():
    assert "hit the node budget" not in workbench.count("classical", nodes=500, limit=2).details()
    with pytest.warns(workbench.InputWarning):
        assert "hit the node budget" in workbench.count("classical", search={"max_nodes": 500}, limit=2).details()
