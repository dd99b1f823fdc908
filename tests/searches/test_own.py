"""A search in Python with our orderers."""

import runpy
from pathlib import Path

import chess
import pytest

import workbench

EXAMPLE = Path(__file__).parents[2] / "examples/alphabeta.py"
SAME = {"algorithm": "alphabeta", "table_bits": 0}
pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")


@pytest.fixture(scope="module")
def plain():
    return runpy.run_path(str(EXAMPLE))["plain"]


@workbench.term(memory={"seen": 64})
def popular(node, move, own):
    return own.seen[move.target] + node.alpha % 3 + node.cut_node * move.origin


@popular.on_cutoff
def remember(node, move, own):
    own.seen[move.target] += node.depth


@pytest.mark.parametrize("name", ["classical", "modern", "plug-in"])
def test_the_example_counts_as_the_kernel_does(plain, name):
    orderer = workbench.orderer("classical").with_term(popular) if name == "plug-in" else name
    ours, theirs = (workbench.count(orderer, depth=3, limit=4, search=search).frame for search in (SAME, plain))
    assert theirs[["nodes", "score"]].equals(ours[["nodes", "score"]])


def test_the_example_s_own_count_of_cutoffs_is_the_kernel_s(plain):
    kernel, ours = (workbench.count("classical", depth=3, limit=3, search=search) for search in (SAME, plain))
    assert ours.frame.cutoffs.sum() == kernel.cutoffs_by_index.cutoffs.sum() > 0


@workbench.algorithm
def pieces(board, depth, ordering):
    counters = {"pieces": len(board.piece_map()), "score": 0.5}
    if board.turn == chess.BLACK:
        counters["black"] = 1
    return workbench.Count(100, counters=counters)


def test_counters_become_columns_and_a_table_and_are_stored(tmp_path):
    fens = [chess.STARTING_FEN, "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1"]
    counts = workbench.count("none", fens, 1, search=pieces, out=tmp_path)
    for result in (counts, workbench.load_result(tmp_path)):
        assert result.frame.pieces.tolist() == [32, 3]
        assert result.frame.black.tolist() == [0, 1]
        assert result.frame["counters.score"].tolist() == [0.5, 0.5]  # `score` is taken
        assert result.counters.set_index("counter")["count"].to_dict() == {"pieces": 35, "score": 1, "black": 1}
        assert result.tables["counters"].rows == [("none", "1", "35", "1.0", "1")]
    assert "pieces" in str(workbench.compare("none", "hash", positions=fens, depth=1, search=pieces))


class Counting(workbench.Searcher):
    name = "counting"

    def __init__(self, counters, fingerprint=None):
        self.counters = counters
        self.fingerprint = fingerprint

    def search(self, positions, depth, stop):
        return [workbench.Count(7, counters=self.counters) for _ in positions]


def test_counters_come_back_from_the_cache_and_a_side_without_them_has_none(tmp_path):
    workbench.count(Counting({"probes": 3}, str(tmp_path)), "startpos", 1)
    frame = workbench.count([Counting({"probes": 4}, str(tmp_path)), "none"], "startpos", 1).frame
    assert frame.probes[0] == 3
    assert frame.probes.isna()[1]


@pytest.mark.parametrize("counters", [[1, 2], {"probes": "many"}, {3: 4}, {"probes": float("nan")}])
def test_a_counter_that_is_no_named_number_is_refused(counters):
    with pytest.raises(workbench.InputError, match=r"counting: .*counter"):
        workbench.count(Counting(counters), "startpos", 1)


def test_the_hash_move_comes_first_and_a_cutoff_makes_a_killer():
    board = chess.Board()
    ordering = workbench.ordering("classical", board)
    hash_move, killer = map(chess.Move.from_uci, ("g1f3", "h2h4"))
    assert sorted(ordering.moves(board), key=str) == sorted(board.legal_moves, key=str)
    ordering.moves(board, depth=2).cutoff(killer)
    assert list(ordering.moves(board, hash_move=hash_move))[:2] == [hash_move, killer]
    assert list(ordering.moves(board, depth=0, among=[hash_move, killer])) == [killer, hash_move]
    with pytest.raises(workbench.InputError, match="not reached from the root"):
        ordering.moves(chess.Board("4k3/8/8/8/8/8/8/4K3 w - - 0 1"))


def test_its_decisions_can_be_followed(plain, cli):
    words = ["compare", "none", "mvv-lva", "--plugin", EXAMPLE, "--search", "plain", "--depth", "1,2", "--limit", 8]
    assert "Decision: use mvv-lva" in cli(*words)[1]
    undeclared = workbench.compare("none", "mvv-lva", search=plain.function, depth=1, limit=20)
    assert "declare it exact" in str(undeclared) and "--confirm" not in str(undeclared)


def test_it_is_tuned_and_stands_in_a_grid(plain, tmp_path):
    keys = {
        "parameters": ["rule.captures.base"],
        "positions": "train",
        "limit": 16,
        "trials": 2,
        "sampler": "random",
        "transfer": [],
        "ties": 0,
    }
    assert len(workbench.tune(start="mvv-lva", search=plain, depth=1, out=tmp_path / "study", **keys).frame) == 2
    grid = 'command = "count"\norderer = "mvv-lva"\ndepth = 1\nlimit = 2\ngrid = { search = ["plain", "exact"] }'
    (tmp_path / "grid.toml").write_text(grid)
    assert workbench.run(tmp_path / "grid.toml", out=tmp_path / "grid").summary.search.tolist() == ["plain", "exact"]


def test_a_fault_names_its_line():
    with pytest.raises(workbench.InputError, match=r"test_own\.py:\d+: ZeroDivisionError"):
        workbench.count("none", "startpos", 1, search=lambda board, depth, ordering: 1 // 0)
