"""A game's board, its moves in SAN, and its end by the rules.

A move of a quick game takes about a millisecond, so python-chess is asked only where the answer is in doubt.
"""

from collections import Counter

import chess

from workbench.suites import Position

Ending = tuple[float, str]  # White's points, and the cause
_LINES = [int(chess.SquareSet(to for to in chess.SQUARES if chess.ray(at, to))) for at in chess.SQUARES]


def by_rule(board: chess.Board, may_repeat: bool = True) -> Ending | None:
    """How the game has ended, if it has. A draw that can be claimed is."""
    if not any(board.generate_legal_moves()):
        return (float(not board.turn), "checkmate") if board.is_check() else (0.5, "stalemate")
    if board.is_insufficient_material():
        return 0.5, "insufficient material"
    if board.halfmove_clock >= 100:
        return 0.5, "fifty moves"
    return (0.5, "repetition") if may_repeat and board.is_repetition() else None


def _has_free_pawn(board: chess.Board) -> bool:
    """Whether a pawn can step ahead that stands on no line from its king, and so cannot be pinned."""
    ours = board.occupied_co[board.turn]
    pawns = board.pawns & ours & ~_LINES[chess.msb(board.kings & ours)]
    return bool((pawns << 8 if board.turn else pawns >> 8) & ~board.occupied)


class Scoresheet:
    def __init__(self, opening: Position) -> None:
        self.board = chess.Board(opening.fen)
        self.sans = list[str]()
        self._seen = Counter[tuple[int, ...]]()
        self._in_check = self.board.is_check()
        self._count_placement()
        for move in opening.moves:
            self.push(self.board.parse_uci(move))

    def push(self, move: chess.Move) -> None:
        self.sans.append(self.board.san_and_push(move))
        self._in_check = self.sans[-1][-1] in "+#"
        self._count_placement()

    def _count_placement(self) -> None:
        placement = self.board.turn, *self.board.occupied_co
        self._seen[placement] += 1
        self._may_repeat = self._seen[placement] >= 3

    def ending(self) -> Ending | None:
        board = self.board
        in_doubt = self._in_check or self._may_repeat or board.halfmove_clock >= 100 or not _has_free_pawn(board)
        return by_rule(board, self._may_repeat) if in_doubt else None
