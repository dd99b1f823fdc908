"""`explain` along a line, and `memory`."""

from collections import Counter

import chess
import numpy as np
import pytest

import workbench
from tests.support import BENCH, plain_search, search_one
from workbench import Position

ENGINE, REDUCING = {"extends": "engine"}, {"null_move": True, "lmr": True}
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def last_iteration(orderer, fen, depth, search):
    shallower, deeper = (search_one(orderer, fen, at, **search) for at in (depth - 1, depth))
    return deeper, deeper.nodes - shallower.nodes


@pytest.mark.parametrize(
    ("orderer", "depth", "search"),
    [("classical", 4, {}), ("classical", 5, REDUCING), ("classical", 4, {"key_bits": 8}), ("modern", 7, ENGINE)],
)
def test_following_the_dearest_line_changes_no_count_and_accounts_for_every_node(orderer, depth, search):
    count, nodes = last_iteration(orderer, BENCH[1], depth, search)
    root = here = workbench.explain(orderer, BENCH[1], depth, search=search, line="")
    assert (root.visits.nodes.sum(), root.visits.value.iloc[-1]) == (nodes, count.score)
    assert root.frame.nodes.sum() == root.visits.nodes.iloc[-1] - 1
    assert root.frame[root.frame.outcome == "new best"].move.iloc[-1] == count.best_move
    board, line = chess.Board(BENCH[1]), []
    while len(here.frame) and len(line) < 3:
        assert sorted(here.frame.move) == sorted(move.uci() for move in board.legal_moves)
        row = here.frame.loc[here.frame.nodes.idxmax()]
        line.append(row.san)
        board.push_san(row.san)
        here = workbench.explain(orderer, BENCH[1], depth, search=search, line=line)
        assert here.fen == board.fen()
        assert here.path.san.tolist() == line
        assert (here.path.nodes.iloc[-1], here.path.value.iloc[-1]) == (row.nodes, -here.visits.value.iloc[-1])
        if search != ENGINE:  # whose rules search for themselves
            assert here.visits.nodes.tail(row.searches).sum() == row.nodes
    assert len(line) == 3


def test_the_values_and_outcomes_are_those_of_a_plain_search():
    board = chess.Board(BENCH[2])
    told = workbench.explain("classical", board, 2, line="", search={"table_bits": 0})
    best = -32000
    for row in told.frame.itertuples():
        board.push_uci(row.move)
        true = -plain_search(board, 1, 1)
        board.pop()
        assert row.value == true if row.outcome == "new best" else true <= row.value <= best
        assert (row.outcome == "new best") == (true > best)
        best = max(best, true)


def test_a_score_is_the_one_that_the_move_was_sorted_by():
    told = workbench.explain("classical", BENCH[0], 4, line="")
    quiets = told.frame[told.frame.rule == "quiets"]
    assert quiets.score.is_monotonic_decreasing
    assert quiets.score.equals(quiets.history)
    before = workbench.explain("classical", BENCH[0], 4).frame.set_index("move")
    assert quiets.score.sum() > before.score[quiets.move].sum()  # the hash move's search has taught it more
    assert before.tried[told.frame.move].tolist() == told.frame.tried.tolist()


def test_the_rules_that_are_named_are_those_that_the_kernel_counts():
    """In the second iteration, with no extension, these rules can speak only one ply below the root."""
    search = {**ENGINE, "drop": ["check_extension", "aspiration"]}
    named, rules = Counter(), ("reverse_futility", "razoring", "late_move_pruning", "futility", "see_pruning")
    for row in workbench.explain("modern", BENCH[1], 2, search=search, line="").frame.itertuples():
        for visit in range(1, row.searches + 1):
            told = workbench.explain("modern", BENCH[1], 2, search=search, line=row.san, visit=visit)
            skipped = told.frame[told.frame.outcome == "skipped"]
            named.update([told.visits.pruned_by[visit - 1]])
            named.update(skipped.dropna(subset="tried").pruned_by)
            assert not skipped.nodes.any()
    counters = search_one("modern", BENCH[1], 2, **search).profile.counters
    assert [named[rule] for rule in rules] == [counters.get(f"uses_by_rule.{rule}", 0) for rule in rules]
    assert sum(named[rule] > 0 for rule in rules) >= 2


def test_a_reduced_move_names_its_rule():
    frame = workbench.explain("modern", BENCH[1], 6, search=ENGINE, line="").frame
    once = frame[frame.searches == 1]
    assert (once.depth < 5).any()
    assert once.reduced_by.tolist() == ["late_move_reduction" * (depth < 5) for depth in once.depth.tolist()]


def test_a_line_that_the_search_leaves_says_where_and_why():
    told = workbench.explain("classical", "startpos", 2, line="1. a3 a6 2. b3", against="hash")
    assert told.frame.empty
    assert told.path.outcome.tolist() == ["fails low", "not tried"]
    assert told.story.endswith("after 1. a3, a6 is not tried, since an earlier move cuts off.")
    assert "never reaches the end of the line" in told._repr_html_()
    mate = workbench.explain("classical", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", 2, line=[chess.Move.from_uci("a1a8")])
    assert mate.path[["san", "pruned_by", "value"]].values.tolist() == [["Ra8#", "checkmate", 30999]]


def test_a_line_goes_on_past_the_horizon():
    told = workbench.explain("classical", KIWIPETE, 1, line="Bxa6")
    board = chess.Board(told.fen)
    assert "past the horizon" in told.story
    assert all(board.is_capture(chess.Move.from_uci(move)) for move in told.frame.dropna(subset="tried").move)
    assert told.frame.nodes.sum() == told.path.nodes[0] - 1 > 0


@pytest.mark.parametrize("more", [["--against", "killers"], ["--line", "Bxa6", "--against", "killers"], ["--line"]])
def test_explain_fits_80_columns_and_loses_none(cli, monkeypatch, more):
    monkeypatch.setenv("COLUMNS", "80")
    status, output, _ = cli("explain", "classical", KIWIPETE, "--depth", 3, *more)
    assert status == 0
    assert max(map(len, output.splitlines())) <= 80
    assert {"tried", "nodes", "score", "rule"} <= set(output.split())
    assert "Bxa6" in more or {"countermove", "history"} <= set(output.split())


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"line": "e4 e4", "depth": 2}, "'e4' is not a legal move in rnbqkbnr/pppppppp/8/8/4P3"),
        ({"line": "e4 --", "depth": 2}, "null move"),
        ({"line": "e4"}, "needs a depth"),
        ({"visit": 1, "depth": 2}, "end of a line"),
        ({"line": "", "visit": 2, "depth": 2}, "visit"),
        ({"line": "", "depth": 3, "search": {"max_nodes": 200}}, "max_nodes"),
    ],
)
def test_a_bad_line_is_refused(keys, message):
    with pytest.raises(workbench.InputError, match=message):
        workbench.explain("classical", "startpos", **keys)


@pytest.mark.parametrize("index", ["side-from-to", "from-to", "piece-to"])
def test_the_memory_holds_what_the_terms_then_say_of_each_move(index):
    orderer, board = workbench.orderer("classical", set={"history.index": index}), chess.Board(BENCH[1])
    memory, frame = workbench.memory(orderer, board, 4), workbench.explain(orderer, board, 5).frame
    assert frame.history.sum() > 0
    for row in frame.itertuples():
        move = chess.Move.from_uci(row.move)
        piece, (origin, target) = board.piece_type_at(move.from_square), (row.move[:2], row.move[2:4])
        fixed = {"piece": chess.piece_name(piece)} if index == "piece-to" else {"origin": origin}
        fixed |= {} if index == "from-to" else {"side": "black"}
        assert memory.board("history", **fixed)[int(target[1]) - 1, "abcdefgh".index(target[0])] == row.history


def test_each_built_in_array_has_its_moves_on_the_right_axes():
    """Kings and one white knight: the rest of each array must stay empty."""
    memory = workbench.memory("modern", "7k/8/8/8/8/8/7P/KN6 w - - 0 1", 5)
    for name, axes in zip(memory.frame["array"], memory.frame["axes"], strict=True):
        if "side, piece" in axes and "victim" not in axes:
            assert memory.board(name, side="white", piece="knight").any(), name
            assert not memory.board(name, side="black", piece="knight").any(), name
            assert not memory.board(name, piece="pawn")[:, :7].any(), name
    captures = workbench.memory("modern", KIWIPETE, 3).board("capture_history", piece="pawn", victim="knight")
    assert captures[2, 2] != 0  # bxc3


def test_stored_moves_are_counted_and_drawn_on_their_squares():
    from matplotlib.figure import Figure

    memory = workbench.memory("classical", BENCH[1], 4)
    codes = memory["killer"][1][memory["killer"][1] != 0]
    assert np.flatnonzero(memory.board("killer", ply=1)).tolist() == sorted({code >> 3 & 63 for code in codes}) != []
    ax = memory.heat_map("killer", Figure().subplots(), by="origin", ply=1)
    numbers = {tuple(map(round, it.get_position())) for it in ax.texts if it.get_text().isdecimal()}
    assert numbers == {(code >> 9 & 7, code >> 12) for code in codes}
    for fixed, message in (({"side": "white"}, "axis"), ({"ply": 500}, "ply"), ({"by": "slot"}, "by")):
        with pytest.raises(workbench.InputError, match=message):
            memory.board("killer", **fixed)


def test_memory_lasts_along_a_game():
    game = [Position(chess.STARTING_FEN, moves, game="one") for moves in ((), ("e2e4", "e7e5"))]
    kept = workbench.memory("classical", game, 3, search={"memory": "game"})
    assert kept.fen == game[1].root_fen
    assert kept["history"].sum() > workbench.memory("classical", game[1], 3)["history"].sum()
    with pytest.raises(workbench.InputError, match="none of its terms has memory"):
        workbench.memory("mvv-lva", "startpos", 2)
