"""What an engine's table, killers and history would hold, worked out from the cutoffs in its trace."""

from collections import defaultdict
from typing import NamedTuple

from workbench.engines.traces.board import Move
from workbench.engines.traces.nodes import Node

MOST_POSITIONS = 1_000_000  # in the table
RECENT = 3  # cutoffs that are kept for each ply: more than an engine has killers
LEADERS = 8
MOST_OVERTAKEN = 6  # that one cutoff adds


class TableMove(NamedTuple):
    move: Move
    makes_a_case: bool  # for the check `hash-move`, which says when


class Killer(NamedTuple):
    move: Move
    since: int  # the number of the try at which it last cut off


def key_of(node: Node) -> int:
    return hash(bytes(node.squares)) + node.side


class Memory:
    """Of one search."""

    def __init__(self) -> None:
        self.table: dict[int, TableMove | None] = {}  # for each position that was searched: its last visit's cutoff
        self.is_table_full = False
        self.killers = defaultdict[int, list[Killer]](list)  # by ply, the latest first
        self.odd_killers = defaultdict[int, list[Move]](list)  # the same, if promotions and en passant were quiet
        # Each of these is by the side first.
        self.history = defaultdict[int, dict[Move, int]](dict)
        self.failures = defaultdict[int, dict[Move, int]](dict)  # weighed alike, before another quiet move cut off
        self.leaders = defaultdict[int, list[Move]](list)  # the moves with most history, the most first
        self.cutoff_targets = defaultdict[int, set[int]](set)  # the squares to which a quiet move has cut off
        self.countermoves = defaultdict[int, dict[int, Move]](dict)  # by the target of the move before
        self.overtaken = defaultdict[int, dict[Move, set[Move]]](dict)  # the quiet moves that it once cut off after

    def balance(self, side: int, move: Move) -> int:
        """A move's history in an engine that also punishes the moves that failed."""
        return self.history[side].get(move, 0) - self.failures[side].get(move, 0)

    def note_position(self, key: int, cutoff: TableMove | None) -> None:
        if len(self.table) < MOST_POSITIONS or key in self.table:
            self.table[key] = cutoff
        else:
            self.is_table_full = True

    def note_cutoff_on_an_empty_square(self, node: Node) -> None:
        move = node.moves[-1]
        others = [other for other in self.odd_killers[node.ply] if other is not move]
        self.odd_killers[node.ply] = [move, *others[:1]]

    def note_quiet_cutoff(self, node: Node, before: list[Move], plain_before: list[Move]) -> None:
        """`before` are the quiet moves that were tried before it. No heuristic had moved up those in `plain_before`."""
        move = node.moves[-1]
        side = node.side
        others = [killer for killer in self.killers[node.ply] if killer.move is not move]
        self.killers[node.ply] = [Killer(move, node.end), *others[: RECENT - 1]]
        history = self.history[side]
        history[move] = history.get(move, 0) + node.height**2
        leaders = self.leaders[side] if move in self.leaders[side] else [*self.leaders[side], move]
        self.leaders[side] = sorted(leaders, key=history.__getitem__, reverse=True)[:LEADERS]
        for failed in before:
            self.failures[side][failed] = self.failures[side].get(failed, 0) + node.height**2
        self.cutoff_targets[side].add(move.target)
        self.countermoves[side][node.previous.target] = move
        if plain_before:
            self.overtaken[side].setdefault(move, set()).update(plain_before[-MOST_OVERTAKEN:])
