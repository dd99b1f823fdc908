"""The Python face of one search's state. A machine serves one thread at a time."""

import ctypes
import functools
import sys
import threading

import chess
import numpy as np

from workbench.errors import InputError
from workbench.kernel import entries
from workbench.kernel.board import CASTLING_ROOKS
from workbench.kernel.compiler import compiled_folder
from workbench.kernel.moves import encode
from workbench.kernel.records import Board, Entry, State
from workbench.kernel.search.reductions import late_move_reductions, null_reductions
from workbench.kernel.settings import Settings

LAST_GENERATION = 2**15 - 1
HARMLESS = chess.STATUS_IMPOSSIBLE_CHECK | chess.STATUS_TOO_MUCH_MATERIAL
MAX_CLOCK = 10**6  # any clock from 100 on means the same
_FIRST_MACHINE = threading.Lock()


@functools.lru_cache(maxsize=2**14)
def _pack(fen: str, moves: tuple[str, ...]) -> tuple[bytes, int, tuple[int, ...]]:
    """The board's given fields, its en passant square and the moves. Tuning sets up the same positions many times."""
    board, packed = chess.Board(fen), np.zeros(1, Board)
    if board.status() & ~HARMLESS or max(map(int.bit_count, board.occupied_co)) > 16:
        raise InputError(f"not a legal position: {fen}")
    packed["squares"] = [board.piece_type_at(square) or 0 for square in range(64)]
    packed["ours"], packed["theirs"] = (
        np.uint64(board.occupied_co[side]).view("i8") for side in (board.turn, not board.turn)
    )
    packed["side"], packed["halfmoves"] = board.turn == chess.BLACK, min(board.halfmove_clock, MAX_CLOCK)
    packed["rights"] = sum((board.castling_rights >> rook & 1) << index for index, rook in enumerate(CASTLING_ROOKS))
    en_passant = board.ep_square or 0
    played = tuple(encode(board.push_uci(move)) for move in moves)
    if 0 in played:
        raise InputError(f"a null move is played after {fen}")
    return packed.tobytes(), en_passant, played


def _announce_first_run() -> None:
    if _FIRST_MACHINE.acquire(blocking=False) and not any(compiled_folder("kernel").glob("*/entries.begin*.nbi")):
        print("Compiling the search for this machine. It happens once, and takes about 30 s.", file=sys.stderr)


class Machine:
    def __init__(self, settings: Settings) -> None:
        _announce_first_run()
        self.settings = settings
        self._memory = np.zeros(1, State)
        self._table = np.zeros(2**settings.table_bits, Entry)
        self._table["generation"] = 0  # takes the page faults now, before any clock runs
        self._stop = ctypes.c_int64()
        self.address = self._memory.ctypes.data
        self.state = state = self._memory[0]
        self.root = state["frames"][0]
        self._root_board = state["frames"]["board"].ctypes.data
        state["frames"]["ply"] = np.arange(len(state["frames"]))
        state["table"], state["table_mask"], state["generation"] = self._table.ctypes.data, len(self._table) - 1, 1
        state["pvs"], state["piece_squares"] = settings.algorithm == "pvs", settings.evaluation != "material"
        for name in ("quiescence", "max_nodes", "null_move", "lmr", "lmr_history", "lmr_history_relief"):
            state[name] = getattr(settings, name)
        state["null_reductions"] = null_reductions(settings)
        if settings.lmr:
            state["reductions"] = late_move_reductions(settings)
        self.watch(self._stop)

    def watch(self, flag: ctypes.c_int64) -> None:
        """Raise `Stopped` in a search as soon as this flag is not 0."""
        self._stop = flag
        self.state["stop"] = ctypes.addressof(flag)

    def set_up(self, fen: str, moves: tuple[str, ...] = ()) -> None:
        """Make this the root, and zero the counts."""
        board, en_passant, played = _pack(fen, moves)
        ctypes.memmove(self._root_board, board, len(board))
        entries.begin(self.address, en_passant)
        for move in played:
            self.advance(move)
        self.zero_counts()

    def advance(self, move: int) -> None:
        """Play a legal move at the root, which is much quicker than setting up the position after it."""
        entries.play_at_root(self.address, move)

    def zero_counts(self) -> None:
        for name in ("nodes", "checkpoint", "path_draws", "best_move", "best_score", "frozen", "line"):
            self.state[name] = 0
        for name in ("nodes_by_ply", "cutoffs_by_index", "cutoffs_by_rule"):
            self.state[name].fill(0)

    def clear_table(self) -> None:
        if self.state["generation"] == LAST_GENERATION:
            self._table["generation"] = self.state["generation"] = 0
        self.state["generation"] += 1

    def deepen(self, first: int, last: int) -> None:
        """Search each of these depths in turn. Raises `BudgetSpent` or `Stopped`, with the last whole result kept."""
        entries.deepen(self.address, first, last)

    def principal_variation(self) -> list[int]:
        """The line that the last whole iteration expects. The exact search keeps only its first move."""
        return [move] if (move := int(self.state["best_move"])) else []

    def ordered_root(self, depth: int) -> list[int]:
        """The sort keys of the root's moves, in the order of a search that began now."""
        entries.order_root(self.address, depth)
        return self.root["moves"][: self.root["size"]].tolist()

    def run_hook(self, hook: int, number: int = 0) -> int:
        return entries.run_hook(self.address, hook, number)

    def perft(self, depth: int) -> int:
        return entries.perft(self.address, depth)
