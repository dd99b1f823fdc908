"""An orderer, lent to a search in Python. It runs the same compiled terms as in our own search, with its memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import chess

from workbench.errors import InputError
from workbench.kernel import lending
from workbench.kernel.compiler import compile_now
from workbench.kernel.constants import INFINITY, MAX_DEPTH, MAX_PLY
from workbench.kernel.moves import decode, encode
from workbench.kernel.tally import Stopped
from workbench.searches.player import Player


def compile_steps() -> None:
    """Compile now all that an `Ordering` calls, so that no search is charged for it."""
    for step in (lending.follow, lending.evaluation, lending.open_node, lending.next_move, lending.cut_off):
        compile_now(step)


class Moves:
    """The moves of one node, best first, as `Ordering.moves` returns them. Iterate over it to get each `chess.Move`.

    Moves are picked lazily. A staged orderer scores its quiet moves only when you reach them, so their scores reflect
    any updates to its killers and histories that were made while you searched the earlier moves.
    """

    def __init__(self, ordering: "Ordering", ply: int, among: set[chess.Move] | None) -> None:
        self._ordering = ordering
        self._ply = ply
        self._among = among

    def __iter__(self) -> Iterator[chess.Move]:
        while code := self._ordering._step(lending.next_move, self._ply):
            if self._among is None or decode(code) in self._among:
                yield decode(code)

    def raise_alpha(self, alpha: int) -> None:
        """Report the node's new alpha, so that terms which read the window see it."""
        self._ordering._frames[self._ply]["alpha"] = alpha

    def cutoff(self, move: chess.Move) -> None:
        """Report that this move caused a cutoff, so that terms such as killers and histories can learn from it."""
        self._ordering._step(lending.cut_off, self._ply, encode(move))


class Ordering:
    """An orderer with its memory, for use in a search that you write in Python.

    A function decorated with `algorithm` is passed one, and `workbench.ordering` makes one. Use it for one search, in
    one thread.

    Each board that you pass must be the root's board with your search's moves pushed onto it. The number of those moves
    is the node's ply.
    """

    def __init__(self, player: Player, root: chess.Board) -> None:
        """The player is set up at the root."""
        self._player = player
        self._frames = player.state["frames"]
        self._played = len(root.move_stack)
        self._path: list[chess.Move] = []  # that the kernel's frames hold

    def _step(self, function: Callable[..., Any], ply: int, *arguments: int) -> int:
        del self._path[ply:]  # a term may look ahead, into the next frame
        if self._player.is_stopped:
            raise Stopped
        with self._player.naming_faults():
            return function(self._player.address, ply, *arguments)

    def _arrive(self, board: chess.Board) -> int:
        path = board.move_stack[self._played :]
        if len(board.move_stack) < self._played or len(path) > MAX_PLY:
            raise InputError(
                f"the board must be the root's board with 0 to {MAX_PLY} moves pushed; if you copy it, "
                "keep its move stack"
            )
        same = 0
        while same < min(len(path), len(self._path)) and path[same] == self._path[same]:
            same += 1
        for ply in range(same, len(path)):
            lending.follow(self._player.address, ply, encode(path[ply]))
        self._path = path
        held = self._frames[len(path)]["board"]
        if (int(held["ours"]) | int(held["theirs"])) % 2**64 != board.occupied:
            raise InputError(
                f"{board.fen()} is not reached from the root by the moves on the board's stack; "
                "change the board only with push() and pop()"
            )
        return len(path)

    def moves(
        self,
        board: chess.Board,
        depth: int = 1,
        alpha: int = -INFINITY,
        beta: int = INFINITY,
        *,
        hash_move: chess.Move | None = None,
        cut_node: bool = False,
        among: Iterable[chess.Move] | None = None,
    ) -> Moves:
        """Return the legal moves as `Moves`, best first. `among` restricts them to the moves that you list.

        A `hash_move` that is not legal is ignored. At depth 0, the default is the moves of the built-in quiescence
        search: every move when in check, and otherwise the captures and queen promotions that do not lose material.
        """
        ply = self._arrive(board)
        frame = self._frames[ply]
        frame["depth"] = min(max(depth, 0), MAX_DEPTH)
        frame["alpha"], frame["beta"] = (min(max(end, -INFINITY), INFINITY) for end in (alpha, beta))
        frame["cut_node"] = cut_node
        frame["hash_move"] = encode(hash_move) if hash_move and board.is_legal(hash_move) else 0
        wanted = None if among is None else set(filter(board.is_legal, among))
        if wanted:
            frame["moves"][: len(wanted)] = list(map(encode, wanted))
        self._step(lending.open_node, ply, -1 if wanted is None else len(wanted))
        return Moves(self, ply, wanted)

    def evaluate(self, board: chess.Board) -> int:
        """Return the static evaluation that the search settings select, in centipawns for the side to move."""
        return self._step(lending.evaluation, self._arrive(board))
