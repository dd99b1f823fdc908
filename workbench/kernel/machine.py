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
from workbench.kernel.constants import MATE_BOUND, MAX_DEPTH
from workbench.kernel.moves import encode
from workbench.kernel.picker import move_in
from workbench.kernel.records import Board, Entry, State
from workbench.kernel.search.reductions import late_move_reductions, null_reductions
from workbench.kernel.settings import Settings
from workbench.kernel.table import STATIC_BITS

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
        raise InputError(f"the moves after {fen} include a null move, which is not allowed")
    return packed.tobytes(), en_passant, played


@functools.cache
def _announce_first_run(is_selective: bool) -> None:
    marker = "deepen_selectively" if is_selective else "deepen"
    if not any(compiled_folder("kernel").glob(f"*.{marker}-*.whole")):
        wait = "20 s" if is_selective else "10 s"
        print(f"Compiling the search for this machine. It happens once, and takes about {wait}.", file=sys.stderr)


class Machine:
    def __init__(self, settings: Settings) -> None:
        with _FIRST_MACHINE:
            _announce_first_run(settings.selective)
        self.settings = settings
        self._memory = np.zeros(1, State)
        try:
            self._table = np.zeros(2**settings.table_bits, Entry)
        except MemoryError:
            size = f"{Entry.itemsize << settings.table_bits >> 20:,} MB"
            raise InputError(
                f"table_bits: {settings.table_bits} needs {size} a thread, and memory ran out; "
                "use a smaller table or fewer jobs"
            ) from None
        self._table["generation"] = 0  # takes the page faults now, before any clock runs
        self._stop, self._deepen = (
            ctypes.c_int64(),
            entries.deepen_selectively if settings.selective else entries.deepen,
        )
        self.address = self._memory.ctypes.data
        self.state = state = self._memory[0]
        self.root = state["frames"][0]
        self._root_board = state["frames"]["board"].ctypes.data
        state["frames"]["ply"] = np.arange(len(state["frames"]))
        state["table"], state["table_mask"], state["generation"] = self._table.ctypes.data, len(self._table) - 1, 1
        state["oldest"], state["key_mask"] = 1, ~STATIC_BITS if settings.selective else -1
        if settings.key_bits < 64:
            state["short_key"] = 2**settings.key_bits - 1
            state["table_mask"] &= state["short_key"]
        state["pvs"], state["piece_squares"] = settings.algorithm == "pvs", settings.evaluation != "material"
        for name in ("selective", "quiescence", "max_nodes", "null_move", "lmr", "lmr_history", "lmr_history_relief"):
            state[name] = getattr(settings, name)
        state["mtdf"] = settings.algorithm == "mtdf"
        state["aspiration_window"] = settings.aspiration_window
        state["root_order"] = ("orderer", "scores", "nodes").index(settings.root_order)
        state["iid_depth"] = MAX_DEPTH + 1 if settings.iid == "off" else settings.iid_depth
        state["iid_reduction"] = settings.iid_reduction
        state["iid_everywhere"] = settings.iid == "all"
        state["null_reductions"] = null_reductions(settings)
        if settings.lmr:
            state["reductions"] = late_move_reductions(settings)
        self.watch(self._stop)

    def watch(self, flag: ctypes.c_int64) -> None:
        """Raise `Stopped` in a search as soon as this flag is not 0."""
        self._stop = flag
        self.state["stop"] = ctypes.addressof(flag)

    @property
    def is_stopped(self) -> bool:
        return bool(self._stop.value)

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
        entries.zero_counts(self.address)

    def clear_table(self) -> None:
        if self.state["generation"] >= LAST_GENERATION // 2:  # the other half is room for a game's turns
            self._table["generation"] = self.state["generation"] = 0
        self.state["oldest"] = self.state["generation"] = self.state["generation"] + 1

    def age_table(self) -> None:
        """Keep the entries, but let any new one replace them."""
        self.state["generation"] = min(self.state["generation"] + 1, LAST_GENERATION)

    def deepen(self, first: int, last: int) -> None:
        """Search each of these depths in turn. Raises `BudgetSpent` or `Stopped`, with the last whole result kept."""
        self._deepen(self.address, first, last)

    def choice(self) -> tuple[int, int]:
        """The move to play, or 0, and its score. An iteration that was cut short may find a better move, but no loss.

        Where each move that it tried is mated, the one that it was searching is at least not known to be.
        """
        move, score, whole = (int(self.state[name]) for name in ("best_move", "best_score", "reached_score"))
        if score >= min(whole, -MATE_BOUND):
            return move, score
        return move if whole < -MATE_BOUND else move_in(self.root, self.root["moves"][self.root["tried"] - 1]), whole

    def principal_variation(self) -> list[int]:
        """The line that the last whole iteration expects. The exact search keeps only its first move."""
        if self.settings.selective:
            return self.state["best_line"][: self.state["best_length"]].tolist()
        return [move] if (move := int(self.state["best_move"])) else []

    def ordered_root(self, depth: int) -> list[int]:
        """The sort keys of the root's moves, in the order of a search that began now."""
        entries.order_root(self.address, depth)
        return self.root["moves"][: self.root["size"]].tolist()

    def run_hook(self, hook: int, number: int = 0) -> int:
        return entries.run_hook(self.address, hook, number)

    def perft(self, depth: int) -> int:
        return entries.perft(self.address, depth)
