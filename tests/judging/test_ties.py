"""In a search that prunes, breaking ties at random is a large gain for an order with many. No change may claim it."""

import pytest

import workbench
from workbench.measure import ties
from workbench.measure.runner import Runner
from workbench.results import saving

ENGINE = {"extends": "engine", "memory": "game"}

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")


@workbench.term
def scatter(node, move):
    """It knows nothing of chess, and only breaks ties."""
    return ((node.key >> 20) * (move.origin * 64 + move.target + 1) >> 12) & 7


@pytest.mark.parametrize(
    ("orderer", "search", "gains"),
    [("classical", "engine", True), ("vipermate", "engine", True), ("modern", "engine", False), ("hash", None, False)],
)
def test_a_seed_gains_where_many_moves_tie_and_the_search_prunes(orderer, search, gains):
    with Runner() as runner:
        assert bool(ties.seed_gain(workbench.searcher(orderer, search), runner)) == gains


def test_a_comparison_is_decided_with_the_seed_on_both_sides(tmp_path):
    sides = "classical", workbench.orderer("classical").with_term(scatter)
    found = workbench.compare(*sides, search=ENGINE, positions="turns-train", limit=320, depth=[5, 6])
    assert found.pooled.elo_low[0] > 0 > found.seeded.pooled.elo_low[0]
    assert str(found).startswith("A tie seed alone beats classical") and "looks stronger" not in found.decision.trust
    saving.save(found, tmp_path)
    assert str(workbench.load_result(tmp_path)) == str(found)


def test_a_study_says_so_first_and_plays_the_seeded_start(tmp_path):
    sets = {part: {"from": f"turns-{part}", "limit": 64} for part in ("train", "validation", "test")}
    keys = {"depth": 4, "trials": 4, "sampler": "coordinate", "transfer": [], "agreement": 0, "ties": 0, **sets}
    found = workbench.tune(
        "engine-quickstart", out=tmp_path, report=False, select="train", confirm={"games": 4, "nodes": 300}, **keys
    )
    assert str(found).startswith("A tie seed alone beats the start") and found.best.parameters["tie_seed"] == 1
    start = workbench.orderer(tmp_path / "start.toml", set=ties.SEED)
    again = workbench.compare(start, found.best, search=ENGINE, positions="turns-test", limit=64, depth=4)
    assert found.summary["test"]["nodes_ratio"] == pytest.approx(again.frame.ratio[0])
    played = workbench.match(found.best, start, search="engine", games=4, nodes=300, positions="openings-test")
    record = tmp_path / found.summary["confirmation"]["folder"] / "games.pgn"
    assert record.read_text().split("\n\n")[1::2] == played.pgn.split("\n\n")[1::2]
