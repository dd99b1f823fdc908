"""Lets the compiled scorer call a plain Python function of a `chess.Board` and a `chess.Move`."""

import ctypes
import functools
import math
import threading
from typing import Any

import chess
import numpy as np

from workbench.kernel.board import CASTLING_ROOKS
from workbench.kernel.compiler import compile_lazily
from workbench.kernel.constants import MAX_SCORE
from workbench.kernel.moves import decode
from workbench.kernel.records import Board
from workbench.orderers.compile.sealed import code_of, frame_of
from workbench.orderers.term import Function

FAILED = -(2**62)
last_fault = threading.local()  # an exception cannot cross a C callback, so it waits here


class SketchFailed(Exception):
    pass


@functools.lru_cache(maxsize=16)  # each of a node's moves asks for the same board
def _board_from(packed: bytes) -> chess.Board:
    record = np.frombuffer(packed, Board)[0]
    board, white = chess.Board.empty(), not record["side"]
    ours = int(record["ours"])
    squares = enumerate(record["squares"].tolist())
    board.set_piece_map({at: chess.Piece(piece, white == bool(ours >> at & 1)) for at, piece in squares if piece})
    board.turn, board.halfmove_clock, board.ep_square = (
        white,
        int(record["halfmoves"]),
        int(record["en_passant"]) or None,
    )
    board.castling_rights = sum(1 << rook for index, rook in enumerate(CASTLING_ROOKS) if record["rights"] >> index & 1)
    return board


def bridge(function: Function) -> Any:
    """A compiled term that calls `function` with a board of its own."""
    pieces_offset = Board.fields["pieces"][1]

    @ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_uint64, ctypes.c_int64)
    def callback(pieces: int, move: int) -> int:
        try:
            board = _board_from(ctypes.string_at(pieces - pieces_offset, Board.itemsize)).copy(stack=False)
            return min(max(math.floor(function(board, decode(move))), -MAX_SCORE), MAX_SCORE)
        except BaseException as error:
            last_fault.error, last_fault.function = error, function
            return FAILED

    def value(node: Any, move: Any) -> int:
        result = callback(frame_of(node).board.pieces.ctypes.data, code_of(move))
        if result == FAILED:
            raise SketchFailed
        return result

    return compile_lazily(value, None, no_cpython_wrapper=True)
