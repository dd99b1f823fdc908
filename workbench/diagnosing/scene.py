"""One visit to a node, with its moves sorted into kinds. A move is named by its *place* in the order, from 0."""

from functools import cached_property

from chess import KING, PAWN

from workbench.diagnosing.memory import Memory, TableMove, key_of
from workbench.engines.traces.board import BLACK, TYPE, Move, after, fits, is_attacked, is_in_check
from workbench.engines.traces.nodes import Node

WORTH = (0, 1, 3, 3, 5, 9, 99)  # by type. Engines disagree on knights and bishops, so no check tells them apart
NO_PLACE = -1


class Scene:
    """The lists leave out a move that the table may have put first: the first, in a position that was seen before."""

    def __init__(self, node: Node, memory: Memory) -> None:
        self.node = node
        self.memory = memory  # as it was before this visit's own cutoff
        self.moves = node.moves
        self.cutter = len(node.moves) - 1 if node.has_cut else NO_PLACE
        self.key = key_of(node)
        self.table_move: TableMove | None = memory.table.get(self.key)
        self.captures: list[int] = []  # but for those that promote, or are en passant
        self.quiets: list[int] = []
        self._may_begin_with_table_move = self.key in memory.table or memory.is_table_full
        self._sort(first_place=int(self._may_begin_with_table_move))

    def _sort(self, first_place: int) -> None:
        squares = self.node.squares
        side = self.node.side
        table_move = self.table_move and self.table_move.move
        for place in range(first_place, len(self.moves)):
            move = self.moves[place]
            victim = squares[move.target]
            if move is table_move or move.promotion:
                continue
            if victim and victim & BLACK != side:
                if victim & TYPE != KING:
                    self.captures.append(place)
            elif not (move.changes_file and squares[move.origin] & TYPE == PAWN):
                self.quiets.append(place)

    def place_of(self, move: Move) -> int:
        """A move that was not tried has the place after the last."""
        return self.moves.index(move) if move in self.moves else len(self.moves)

    def may_be_table_move(self, move: Move) -> bool:
        if self._may_begin_with_table_move and move is self.moves[0]:
            return True
        return bool(self.table_move and move is self.table_move.move)

    def could_try_quietly(self, move: Move) -> bool:
        """Whether the move is a quiet one in this position, and cannot be the table's."""
        node = self.node
        return fits(node.squares, node.side, move) and not (self._is_tactical(move) or self.may_be_table_move(move))

    def victim(self, place: int) -> int:
        """The worth of what the move captures."""
        return WORTH[self.node.squares[self.moves[place].target] & TYPE]

    def attacker(self, place: int) -> int:
        return WORTH[self.node.squares[self.moves[place].origin] & TYPE]

    def have_like_victims(self, place: int, other: int) -> bool:
        squares = self.node.squares
        return squares[self.moves[place].target] == squares[self.moves[other].target]

    def have_like_attackers(self, place: int, other: int) -> bool:
        squares = self.node.squares
        return squares[self.moves[place].origin] == squares[self.moves[other].origin]

    def is_tactical(self, place: int) -> bool:
        return self._is_tactical(self.moves[place])

    def _is_tactical(self, move: Move) -> bool:
        squares = self.node.squares
        victim = squares[move.target]
        is_pawn_capture = move.changes_file and squares[move.origin] & TYPE == PAWN
        return bool(move.promotion or is_pawn_capture or (victim and victim & BLACK != self.node.side))

    def is_defended(self, place: int) -> bool:
        """Whether the opponent could take back on the move's target."""
        move = self.moves[place]
        return is_attacked(self.node.squares, move.target, self.node.side ^ BLACK, move.origin)

    def is_safe(self, place: int) -> bool:
        """Whether the capture plainly loses nothing."""
        return self.victim(place) >= self.attacker(place) or not self.is_defended(place)

    @cached_property
    def is_in_check(self) -> bool:
        """Many engines order their evasions in a way of their own."""
        return is_in_check(self.node.squares, self.node.side)

    def is_legal(self, move: Move) -> bool:
        """Of a move that fits the board."""
        return not is_in_check(after(self.node.squares, move), self.node.side)

    @cached_property
    def favourites(self) -> set[Move]:
        """The quiet moves that an engine may try early: killers of this ply or two plies up, and the countermove."""
        killers = self.memory.killers
        moves = {killer.move for ply in (self.node.ply, self.node.ply - 2) for killer in killers[ply]}
        countermove = self.memory.countermoves[self.node.side].get(self.node.previous.target)
        return moves | {countermove} if countermove else moves

    @cached_property
    def plain_quiets(self) -> list[int]:
        """The quiet moves that are no favourites."""
        favourites = self.favourites
        return [place for place in self.quiets if self.moves[place] not in favourites]

    @property
    def has_exact_history(self) -> bool:
        """Whether the mover's history is still as it was when the moves were ordered. A deeper subtree changes it."""
        return self.node.height <= 2

    def is_among_the_last(self, place: int) -> bool | None:
        """Whether the move came after nearly all the quiet moves. None unless many were tried, and none cut off."""
        if self.node.has_cut or len(self.quiets) < 10:
            return None
        return place > self.quiets[len(self.quiets) * 3 // 4]
