"""A search that was cut off is no saving."""

import chess
import pytest

import workbench
from tests.judging.made_up import QUIET, Tunable, tune
from tests.support import faulty, need
from workbench import Count

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")
FEW = {"depth": [3, 4], "limit": 12}
CAPPED = {"search.max_nodes": 300}


@pytest.mark.parametrize("search", ["exact", "engine"])
def test_a_side_with_a_small_budget_gets_no_gain(search):
    decision = workbench.compare("classical", set=CAPPED, search=search, **FEW).decision
    assert decision.action == "raise max_nodes"
    assert "cut off by its node budget" in str(decision) and "fewer" not in str(decision)


def test_a_baseline_with_a_small_budget_makes_no_rival_worse():
    decision = workbench.compare(workbench.searcher("classical", {"max_nodes": 300}), "killers", **FEW).decision
    assert (decision.action, decision.worse) == ("raise max_nodes", False)


def test_a_verdict_that_the_missing_nodes_could_only_strengthen_stands():
    sides = ("none", "classical")
    assert workbench.compare(*sides, search={"max_nodes": 60_000}, **FEW).decision.action == "use it"
    assert workbench.compare(*reversed(sides), search={"max_nodes": 60_000}, **FEW).decision.worse


def test_a_winner_that_is_cut_off_is_not_used(tmp_path):
    class Capped(Tunable):
        def search(self, positions, depth, stop):
            if self.parameters["on"]:
                return [Count(300, budget_hit=True)] * len(positions)
            return super().search(positions, depth, stop)

    assert tune(Capped(1), tmp_path).decision.action == "raise max_nodes"


@pytest.mark.parametrize("budget", [300, 10_000])
def test_an_engine_that_prints_only_finished_depths_is_counted_at_its_budget(budget):
    """Its variant needs 6 ** 3 * 80 nodes from the start, and prints 6 ** 2 * 80, or nothing, before it is stopped."""
    engine = faulty("finished-depths-only", ",Variant=true")
    frame = workbench.count(engine, "startpos", 3, search={"max_nodes": budget}, **QUIET).frame
    assert (frame.nodes.item(), frame.budget_hit.item()) == (budget, True)


def test_more_nodes_do_not_read_as_fewer():
    how = {"set": {"Variant": True}, "search": {"max_nodes": 8000}, "depth": 3, "limit": 6}
    comparison = workbench.compare(faulty("finished-depths-only"), **how, **QUIET)
    assert comparison.pooled.ratio.item() > 1
    assert comparison.decision.action == "raise max_nodes"


def test_a_real_engine_is_cut_off_only_where_its_budget_ran_out():
    mate_in_one = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
    engine = f"uci:{need('stockfish')}"
    frame = workbench.count(engine, [chess.STARTING_FEN, mate_in_one], 14, search={"max_nodes": 5000}, **QUIET).frame
    assert list(frame.budget_hit) == [True, False]
    assert frame.nodes[0] >= 5000 > frame.nodes[1]
