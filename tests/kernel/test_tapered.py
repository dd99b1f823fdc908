import chess
import numpy as np
import pytest

import workbench
from tests.support import BENCH, random_boards
from workbench.kernel.evaluation import features, tapered

BOARDS = [*map(chess.Board, BENCH[:100]), *random_boards(6, games=10, every=7)]


@pytest.fixture(scope="module")
def player():
    return workbench.searcher("none", {"evaluation": "tapered"}).new_player()


def evaluate(player, board):
    player.set_up(board.fen())
    return player.run_hook(int(player.state["evaluate"]))


def test_both_colours_and_both_wings_are_treated_alike(player):
    for board in BOARDS:
        board = board.copy(stack=False)
        board.castling_rights, board.ep_square = 0, None
        twins = board.mirror(), board.transform(chess.flip_horizontal)
        assert [evaluate(player, twin) for twin in twins] == [evaluate(player, board)] * 2, board.fen()


def is_passed(board, square, colour):
    def is_ahead(other):
        return (chess.square_rank(other) - chess.square_rank(square)) * (1 if colour else -1) > 0

    files = {other: abs(chess.square_file(other) - chess.square_file(square)) for other in chess.SquareSet(board.pawns)}
    return not any(is_ahead(other) and apart <= (board.color_at(other) != colour) for other, apart in files.items())


def test_the_fitted_features_are_what_is_evaluated_and_what_python_chess_sees(player):
    weights, checked = features.read_weights(), 0
    for board in BOARDS:
        score, counts = evaluate(player, board), np.zeros((2, features.CELLS), np.int16)
        phase = tapered.count_features(player.address, counts[0].ctypes.data, counts[1].ctypes.data)
        ours = {name: counts[0, start : start + features.SIZES[name]] for name, start in features.STARTS.items()}
        assert ours["material"][:5].tolist() == [len(board.pieces(piece, board.turn)) for piece in range(1, 6)]
        assert ours["passed"].sum() == sum(is_passed(board, at, board.turn) for at in board.pieces(1, board.turn))
        if phase >= 0:
            assert score == int((counts[0] - counts[1]) @ weights @ [phase, 24 - phase] / 24)
            checked += 1
    assert checked > 100


def test_endings_that_cannot_be_won_are_level(player):
    assert evaluate(player, chess.Board("4k3/8/8/8/8/8/8/2B1K3 w - - 0 1")) == 0
    assert evaluate(player, chess.Board("4k3/8/8/8/8/8/8/2R1K3 w - - 0 1")) > 400
