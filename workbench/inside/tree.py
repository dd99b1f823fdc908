"""The tree of `explain --tree` shows where a search's last iteration spent its nodes, by root move and by reply.

A node counts as wasted if it lies under a move that was searched before another move caused a cutoff. A perfect order
would have tried the cutoff move first. The tree counts each wasted node once. The tables of `count` differ: they add up
the waste before each cutoff, so a node that lies under several wasted moves is counted once for each of them.
"""

from collections import Counter
from collections.abc import Iterator

import chess

from workbench.inside.lines import after
from workbench.inside.tracing import Visit, trace
from workbench.kernel.moves import decode
from workbench.rows import Row
from workbench.searches.player import Player


def _replies(visit: Visit) -> Iterator[tuple[int, int, int]]:
    """Each one that was searched, with its nodes and those of them that were wasted."""
    has_cutoff = visit.score >= visit.beta and not visit.past_horizon
    earlier = sum(step.nodes for step in visit.taken[:-1])
    for step in visit.taken:
        wasted = step.wasted
        if has_cutoff:
            wasted = visit.wasted - earlier if step is visit.taken[-1] else step.nodes
        yield step.move, step.nodes, min(max(wasted, 0), step.nodes)


def rows(player: Player, root: chess.Board, depth: int) -> list[Row]:
    """In the order in which they were first tried. The reply "" has a move's own node, and any null move's."""
    nodes = Counter[tuple[int, int]]()
    wasted = Counter[tuple[int, int]]()
    for search in trace(player, depth, ()):
        for step in search.taken:
            is_in_vain = search.score >= search.beta and step is not search.taken[-1]
            replies = [reply for visit in step.searches for reply in _replies(visit)]
            for reply, spent, lost in [(0, step.nodes - sum(own[1] for own in replies), 0), *replies]:
                nodes[step.move, reply] += spent
                wasted[step.move, reply] += spent if is_in_vain else lost
    found = []
    for move, reply in nodes:
        names = {"move": root.san(decode(move)), "reply": after(root, (move,)).san(decode(reply)) if reply else ""}
        found.append(names | {"nodes": nodes[move, reply], "wasted": wasted[move, reply]})
    return found
