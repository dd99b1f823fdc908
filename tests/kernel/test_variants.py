"""MTD(f), aspiration, internal deepening and the root's order, against the search on python-chess."""

import chess
import pytest

import workbench
from benchmarks.board_search import BoardSearch
from tests.support import search_one
from workbench import suites

VARIANTS = [
    {"algorithm": "mtdf"},
    {"aspiration_window": 15},
    {"iid": "principal", "iid_depth": 2},
    {"iid": "all", "iid_depth": 2},
    {"root_order": "scores"},
    {"root_order": "nodes"},
    {"algorithm": "mtdf", "root_order": "nodes", "iid": "all", "iid_depth": 2},
    {"aspiration_window": 5, "root_order": "scores", "iid": "principal", "iid_depth": 2},
]


def check(fens, depth, settings):
    for fen in fens:
        plain = BoardSearch(chess.Board(fen), **settings)
        score = plain.run(depth)
        count = search_one("classical", fen, depth, **settings)
        assert (count.nodes, count.score) == (plain.nodes, score), fen


@pytest.mark.parametrize("settings", VARIANTS, ids=str)
def test_it_counts_as_the_plain_search_does(settings):
    endings = [position.fen for position in suites.load("train", limit=60).positions if position.phase == "endgame"]
    check(endings[:3], 3, settings)


@pytest.mark.parametrize("settings", VARIANTS, ids=str)
def test_the_score_is_that_of_the_default_search(settings):
    usual, found = (
        workbench.count("modern", "train", 4, limit=100, search=search).frame for search in (None, settings)
    )
    is_sure = usual.path_draws + found.path_draws == 0
    assert is_sure.sum() > 90 and found.score[is_sure].equals(usual.score[is_sure])
    assert not found.nodes.equals(usual.nodes) or settings == VARIANTS[2]  # a principal node has a hash move


@pytest.mark.parametrize(
    "search",
    [
        {"algorithm": "mtdf", "aspiration_window": 9},
        {"extends": "engine", "iid": "all"},
        {"iid": "all", "table_bits": 0},
    ],
)
def test_settings_that_would_do_nothing_are_refused(search):
    with pytest.raises(workbench.InputError, match=r"aspiration_window|iid"):
        workbench.search(search)


if __name__ == "__main__":  # python -m tests.kernel.test_variants: the same on 100 positions
    for variant in VARIANTS[-2:]:
        check([position.fen for position in suites.load("train", limit=100).positions], 3, variant)
        print(variant, "agrees", flush=True)
