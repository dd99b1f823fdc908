"""Each published table, written again in plain Python from its source's description."""

import chess
import pytest

import workbench
from benchmarks.board_search import see, victim
from tests.support import BENCH, random_boards
from workbench.orderers.reading import preset_names

EVERY_KIND = [
    "r3k2r/1P1p1ppp/2n2q2/3Pp2Q/1b2P3/2N2N2/PBP2PpP/R3K2R w KQkq e6 0 1",
    "r3k2r/1P1p1ppp/2n2q2/3Pp2Q/1b2P3/2N2N2/PBP2PpP/R3K2R b KQkq - 0 1",
    "4k3/8/8/4N3/8/8/3p4/K3R3 w - - 0 1",
    *(board.fen() for board in random_boards(seed=5, games=8, every=9)),
]
HAND_MADE = "900 700 700 500 200 80 1100 900 900 700 400 280 1100 900 900 700 400 280 1300 1100 1100 900 600 480 1600 1400 1400 1200 900 780"  # noqa: E501
TUNED = "900 100 100 50 50 80 1100 900 900 900 400 180 1100 900 1350 850 200 280 1000 800 850 900 950 480 1400 1400 1400 1600 900 880"  # noqa: E501


def by_table(cells):
    def score(board, move):
        index = 6 * (victim(board, move) - 1) + board.piece_type_at(move.from_square) - 1
        return int(cells.split()[index]) if board.is_capture(move) else 0

    return score


def chessml(board, move):
    if board.is_castling(move):
        return 15000
    if board.gives_check(move):
        return 10000
    if move.promotion:
        return 9000 + {chess.QUEEN: 500, chess.ROOK: 100}.get(move.promotion, 50)
    if not board.is_capture(move):
        return 0
    gain = see(board, move)
    return 8000 + min(gain, 1000) if gain > 0 else 7000 if gain == 0 else max(gain, -5000)


def rank(board, move):
    piece, worth = board.piece_type_at(move.from_square), [None, 0, 2, 3, 4, 5, 1]
    promotion = {chess.QUEEN: 50, chess.KNIGHT: 25, chess.ROOK: -200, chess.BISHOP: -250}.get(move.promotion, 0)
    if board.is_capture(move):
        return 100 + worth[victim(board, move)] - worth[piece] + promotion
    if move.promotion or board.is_castling(move):
        return promotion or 20
    reached = chess.square_rank(move.to_square if board.turn else move.to_square ^ 56)
    return [2, 3, 4, 10, 11][reached - 2] if piece == chess.PAWN else [0, 3, 4, 5, 6, 7, 8, 9][reached]


TABLES = {"vipermate": by_table(HAND_MADE), "vipermate-tuned": by_table(TUNED), "chessml": chessml, "rank": rank}


@pytest.mark.parametrize("name", TABLES)
def test_scores_follow_the_published_table(name):
    rules, orderer = set(), workbench.orderer(name)
    for fen in EVERY_KIND:
        board, frame = chess.Board(fen), workbench.explain(orderer, fen).frame
        assert dict(zip(frame.move, frame.score, strict=True)) == {
            it.uci(): TABLES[name](board, it) for it in board.legal_moves
        }
        assert frame.score.is_monotonic_decreasing
        assert set(orderer.terms) <= set(frame.columns)
        rules.update(frame.rule)
    assert rules >= {rule.name for rule in orderer.rules} - {"killers", "countermove"}


def test_chessml_with_warm_memory():
    player = workbench.searcher("chessml").player(workbench.measure.searcher.Stop())
    player.set_up(chess.STARTING_FEN)
    memory = player._storage.view(player.program.layout)
    own = {name: memory[f"term{index}"][0] for index, name in enumerate(player.program.orderer.terms)}
    code = {
        uci: workbench.kernel.moves.encode(chess.Move.from_uci(uci)) for uci in ("a2a3", "b2b3", "c2c3", "d2d3", "e2e3")
    }
    own["killer"]["moves"][0, :2] = code["a2a3"], code["b2b3"]
    own["countermove"]["replies"][0, 0, 0] = code["c2c3"]
    own["history"]["scores"][[code["d2d3"] >> 3, code["e2e3"] >> 3]] = 40_000, 1239
    assert [key >> 32 for key in player.ordered_root(1)[:6]] == [5000, 5000, 4000, 3000, 123, 0]
    player.age()
    assert [key >> 32 for key in player.ordered_root(1)[:4]] == [4000, 2000, 61, 0]


def test_every_preset_reaches_the_scores_of_classical():
    frame = workbench.count(preset_names(), BENCH, 2, cache=False).frame
    assert (frame.groupby("fen").score.nunique() == 1).all()
    assert frame.groupby("orderer").nodes.sum().idxmax() == "none"
