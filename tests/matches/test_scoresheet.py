import random

import pytest

from workbench.matches.scoresheet import Scoresheet
from workbench.suites import Position

STARTS = (
    "4k3/pp4pp/8/8/8/8/PP4PP/R3K2R w KQ - 0 1",
    "k7/p1K5/8/8/8/2Q5/7P/8 w - - 90 1",
    "k7/8/8/8/8/8/1p6/6NK w - - 0 1",
)


@pytest.mark.parametrize("fen", STARTS)
def test_a_game_ends_when_python_chess_says_so(fen):
    dice = random.Random(1)
    for _ in range(10):
        sheet = Scoresheet(Position(fen))
        while not ((board := sheet.board).is_game_over() or board.halfmove_clock >= 100 or board.is_repetition()):
            assert sheet.ending() is None
            sheet.push(dice.choice(list(board.legal_moves)))
        assert sheet.ending()[0] == (float(not board.turn) if board.is_checkmate() else 0.5)


def test_a_pinned_pawn_does_not_hide_a_stalemate():
    assert Scoresheet(Position("k7/1p1N4/8/2B5/8/8/6B1/4K3 b - - 0 1")).ending() == (0.5, "stalemate")
