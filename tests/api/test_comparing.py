import math

import chess
import numpy as np
import pytest

import workbench
from benchmarks.board_search import BoardSearch
from tests.support import BENCH, flat
from workbench import Count, InputWarning


def test_the_ratio_is_the_geometric_mean_of_the_counts():
    comparison = workbench.compare("mvv-lva", "classical", "none", positions=BENCH[:30], depth=[2, 3])
    nodes = comparison.counts.frame.query("depth == 3").groupby("orderer").nodes.apply(np.array)
    row = comparison.frame.set_index(["orderer", "depth"]).loc["classical", 3]
    assert row.ratio == pytest.approx(math.prod(nodes["classical"] / nodes["mvv-lva"]) ** (1 / 30))
    assert row.total_ratio == pytest.approx(nodes["classical"].sum() / nodes["mvv-lva"].sum())
    assert comparison.frame.verdict.tolist() == ["better", "better", "worse", "worse"]


def test_an_orderer_against_itself():
    row = workbench.compare("classical", "classical", positions=BENCH[:5], depth=2).frame.iloc[0]
    assert (row.orderer, row.ratio, row.verdict) == ("classical again", 1, "inconclusive")


def test_a_change_in_nested_tables_is_named_by_its_dotted_name():
    nested = workbench.orderer("classical", set={"rule": {"killers": {"base": 7}}})
    assert nested.name == "classical rule.killers.base=7"


def test_a_change_that_did_nothing_is_named(tmp_path):
    same = workbench.orderer("classical", set={"rule.killers.base": 2_000_001}).named("same")
    comparison = workbench.compare("classical", same, "hash", positions=BENCH[:5], depth=[2, 3])
    [note] = [note for note in comparison.notes if "identical counts" in note]
    assert note.startswith("same and classical have identical counts in every position at depths 2 and 3")
    workbench.report(comparison, tmp_path / "report.html")
    assert note in flat(comparison) and note in (tmp_path / "report.html").read_text(encoding="utf-8")


class Listed:
    def __init__(self, name, counts):
        self.name, self.counts = name, dict(zip(BENCH, counts, strict=False))

    def search(self, positions, depth, stop):
        return [self.counts[position.fen] for position in positions]


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ([Count(10), Count(20)], [Count(20), Count(10)]),
        ([Count(10, score=1), Count(20)], [Count(10, score=2), Count(20)]),
        ([Count(10, budget_hit=True)] * 2, [Count(10, budget_hit=True)] * 2),
    ],
    ids=["cancelling", "another score", "at the budget"],
)
def test_a_ratio_of_one_alone_does_not_show_that_a_change_did_nothing(ours, theirs):
    comparison = workbench.compare(Listed("a", ours), Listed("b", theirs), positions=BENCH[:2], depth=1)
    assert comparison.frame.ratio[0] == pytest.approx(1)
    assert "did nothing" not in str(comparison)


def test_one_position_gives_no_verdict_and_says_so():
    comparison = workbench.compare("none", "classical", positions=chess.Board(), depth=3)
    assert comparison.frame.verdict[0] == "inconclusive"
    assert "no interval" in flat(comparison)


def test_a_spent_budget_is_counted_and_named():
    with pytest.warns(InputWarning, match=r"node budget.*train\.epd:2"):
        comparison = workbench.compare(
            "classical", "none", positions="train", limit=3, depth=3, search={"max_nodes": 3000}
        )
    assert comparison.frame.positions[0] == 3
    assert comparison.counts.frame.nodes.max() == 3000


class OwnSearch:
    name, exact_search = "mine", workbench.searcher("classical").exact_search

    def __init__(self, error=0):
        self.error = error

    def search(self, positions, depth, stop):
        searches = [BoardSearch(position.board()) for position in positions]
        scores = [search.run(depth) + self.error for search in searches]
        return [Count(search.nodes, score) for search, score in zip(searches, scores, strict=True)]


def test_a_users_search_stands_in_for_ours():
    assert workbench.compare("classical", OwnSearch(), positions=BENCH[:3], depth=2).frame.ratio[0] == 1


def test_a_different_score_stops_the_comparison():
    with pytest.raises(workbench.ScoreMismatch, match="bug"):
        workbench.compare("classical", OwnSearch(error=1), positions=BENCH[:1], depth=2)


def test_a_selective_search_reports_agreement():
    comparison = workbench.compare(
        "classical", "killers", positions=BENCH[:20], depth=4, search={"null_move": True, "lmr": True}
    )
    deeper = workbench.count("classical", BENCH[:20], 5).frame.best_move.to_numpy()
    chosen = comparison.counts.frame.query("orderer == 'killers'").best_move.to_numpy()
    assert comparison.frame.move_agreement[0] == (chosen == deeper).mean()


def test_solved_positions_are_counted(tmp_path):
    mate = "6k1/5ppp/8/8/8/8/8/R3K3 w - -"
    (tmp_path / "suite.epd").write_text(f"{mate} bm Ra8#;\n{mate} am Ra8#;\n{mate} am Ra7;\n")
    with pytest.warns(InputWarning):
        assert workbench.compare("none", "hash", positions=tmp_path / "suite.epd", depth=2).frame.solved[0] == 2


def test_ablation_removes_one_thing_at_a_time():
    frame = workbench.compare("hash", ablate=True, positions=BENCH[:20], depth=3).frame.set_index("orderer")
    assert frame.index.tolist() == ["without hash_move", "without rule.captures", "without term.mvv_lva"]
    assert frame.nodes["without hash_move"] == workbench.count("mvv-lva", BENCH[:20], 3).frame.nodes.sum()


def test_explain_accounts_for_the_last_iteration():
    explanation = workbench.explain("classical", BENCH[0], depth=4, against="mvv-lva")
    shallower, deeper = workbench.count("classical", BENCH[0], [3, 4]).frame.itertuples()
    assert explanation.frame.nodes.sum() == deeper.nodes - shallower.nodes - 1
    assert explanation.frame.loc[0, ["move", "rule"]].tolist() == [shallower.best_move, "hash move"]
    assert explanation.parting.startswith("The orders first differ at move")
