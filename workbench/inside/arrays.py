"""The arrays that an orderer's terms remember, with their axes named."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import prod
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.kernel.constants import PIECE_NAMES
from workbench.orderers.rules import Instance
from workbench.searches.player import Player

SQUARES = tuple(chess.SQUARE_NAMES)
LABELS: dict[str, tuple[str, ...]] = {
    "side": ("white", "black"),
    **dict.fromkeys(("origin_attacked", "target_attacked"), ("no", "yes")),
    "victim": ("none", *PIECE_NAMES[:5]),
    **dict.fromkeys(("piece", "earlier_piece"), PIECE_NAMES),
    **dict.fromkeys(("origin", "target", "earlier_origin", "earlier_target", "square"), SQUARES),
}
BY_PIECE = ("side", "piece", "target")
BY_SQUARES = ("side", "origin", "target")
# Of the built-in terms' arrays, most of which are flat, by the term's `index`.
AXES: dict[str, dict[str, tuple[str, ...]]] = {
    "history": {"side-from-to": BY_SQUARES, "from-to": BY_SQUARES[1:], "piece-to": BY_PIECE},
    "relative_history": {"": BY_SQUARES},
    "capture_history": {"": (*BY_PIECE, "victim")},
    "continuation": {"": ("earlier_piece", "earlier_target", *BY_PIECE)},
    "pawn_history": {"": ("structure", *BY_PIECE)},
    "countermove": {"": ("side", "earlier_origin", "earlier_target")},
    "threat_history": {"": ("side", "origin_attacked", "target_attacked", "origin", "target")},
    "path_history": {"": ("earlier_move", *BY_PIECE)},
    "killer": {"": ("ply", "slot")},
}
HOLD_MOVES = ("countermove", "killer")
MOVE_SHIFTS = {"target": 3, "origin": 9}


@dataclass(frozen=True)
class Remembered:
    cells: NDArray[np.int32]
    axes: tuple[str, ...]
    holds_moves: bool = False  # as `move.code` has them

    @property
    def squares(self) -> list[str]:
        """What can be laid out on a board, the most telling first."""
        own = [axis for axis in reversed(self.axes) if self._labels(axis) is SQUARES]
        return [*MOVE_SHIFTS, *own] if self.holds_moves else own

    def _labels(self, axis: str) -> tuple[str, ...] | None:
        """An axis with a name of the user's own is taken for squares if it has 64 cells."""
        size = self.cells.shape[self.axes.index(axis)]
        return (
            LABELS[axis]
            if len(LABELS.get(axis, ())) == size
            else SQUARES
            if size == 64 and not axis.startswith("axis")
            else None
        )

    def _index(self, axis: str, value: object) -> int:
        if axis not in self.axes:
            raise InputError(unknown("axis", axis, self.axes))
        if labels := self._labels(axis):
            return labels.index(documents.choice(value, axis, labels))
        return documents.integer(value, axis, 0, self.cells.shape[self.axes.index(axis)] - 1)

    def on_board(self, by: str | None, fixed: Mapping[str, object]) -> NDArray[np.int64]:
        """By rank and file: the sum of the cells that `fixed` leaves, or the number of the moves in them."""
        if not self.squares:
            raise InputError(f"an array of shape {self.cells.shape} has no axis of 64 squares to show on a board")
        by = documents.choice(by or self.squares[0], "by", self.squares)
        cells: Any = self.cells
        for axis, value in fixed.items():
            index = self._index(axis, value)
            cells = cells * (np.indices(cells.shape, sparse=True)[self.axes.index(axis)] == index)
        if by not in self.axes:
            return np.bincount(cells[cells != 0] >> MOVE_SHIFTS[by] & 63, minlength=64).reshape(8, 8)
        others = tuple(at for at, axis in enumerate(self.axes) if axis != by)
        return (cells != 0 if self.holds_moves else cells).sum(axis=others, dtype=np.int64).reshape(8, 8)


def _guessed_axes(shape: tuple[int, ...]) -> tuple[str, ...]:
    """Axes that a plug-in did not name are known only by their sizes."""
    squares = [at for at, size in enumerate(shape) if size == 64]
    names = dict(zip(reversed(squares), ("target", "origin") if len(squares) > 1 else ("square",), strict=False))
    return tuple(names.get(at, f"axis{at}") for at in range(len(shape)))


def _remembered(instance: Instance, array: str, cells: NDArray[np.int32]) -> Remembered:
    name = instance.term.name
    if not instance.term.is_built_in or name not in AXES:
        return Remembered(cells, instance.term.axes.get(array) or _guessed_axes(cells.shape))
    axes = AXES[name][instance.values.get("index", "")]
    if cells.ndim == 1:
        shape = [len(LABELS[axis]) if axis in LABELS else -1 for axis in axes]
        cells = (cells if -1 in shape else cells[: prod(shape)]).reshape(shape)
    return Remembered(cells, axes, name in HOLD_MOVES)


def remembered(player: Player) -> Iterator[tuple[str, Remembered]]:
    """Copies, each under its term's name, or `TERM.ARRAY` where a term has several."""
    source = player.program.source
    for index, (instance, scope) in enumerate(zip(source.instances, source.scopes, strict=True)):
        name = "horizon." * (scope is not source.scopes[0]) + next(name for name in scope if scope[name] == index)
        for array in (arrays := instance.term.memory):
            cells = player.storage[f"term{index}"][array].copy()
            yield f"{name}.{array}" if len(arrays) > 1 else name, _remembered(instance, array, cells)
