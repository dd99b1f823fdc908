"""A node of the tree that a trace describes, and the path from the root to it."""

from typing import Self

from workbench.engines.traces.board import BLACK, NULL, Move, after


class Node:
    """A position on the path, with the moves of its present *visit*. A node that is searched again has another visit.

    The tries of a search are numbered from 0. A move's subtree is the tries from its own up to that of the next move.
    """

    __slots__ = (
        *("squares", "side", "ply", "parent", "previous", "first_unsearched"),
        *("moves", "starts", "end", "height", "has_cut", "is_quiescence", "is_doubtful"),
    )

    def __init__(self, squares: bytearray, side: int, ply: int, parent: Self | None, previous: Move) -> None:
        self.squares = squares
        self.side = side
        self.ply = ply  # as the engine counts it
        self.parent = parent
        self.previous = previous  # the move that led here
        self.first_unsearched: Move | None = None  # a visit's first move, if no line came below it
        self.moves: list[Move] = []  # in the order in which they were tried
        self.starts: list[int] = []  # the number of each move's try
        self.end = 0  # the number of the first try after the visit, once that has ended
        self.height = 1  # the plies of main search in the visit's subtree, its own included
        self.has_cut = False  # then its last move failed high
        self.is_quiescence = False
        self.is_doubtful = False  # the visit may have been misread, or read only in part

    def begin_again(self) -> None:
        self.moves = []
        self.starts = []
        self.height = 1
        self.has_cut = self.is_doubtful = False

    def child(self, move: Move, ply: int) -> Self:
        return type(self)(after(self.squares, move), self.side ^ BLACK, ply, self, move)

    def descendant_at(self, ply: int) -> Self:
        """Go down by the last move, and then by a null move for each ply that is left."""
        node = self
        while node.ply < ply:
            node = node.child(node.moves[-1] if node.moves else NULL, node.ply + 1)
        return node

    def subtree(self, place: int) -> range:
        """The tries under the move at this place of an ended visit, its own try included."""
        is_last = place + 1 == len(self.starts)
        return range(self.starts[place], self.end if is_last else self.starts[place + 1])

    def path(self) -> list[Self]:
        """The nodes from the root down to this one."""
        return [*self.parent.path(), self] if self.parent else [self]
