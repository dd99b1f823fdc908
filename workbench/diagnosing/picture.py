"""Where the nodes of a search's largest whole iteration went, by root move and reply."""

from collections import Counter

import chess
import numpy as np
from numpy.typing import NDArray

from workbench.diagnosing.findings import Branch
from workbench.engines.traces.board import NULL, Move, as_chess_board, san_of
from workbench.engines.traces.nodes import Node


class Picture:
    def __init__(self, root: chess.Board) -> None:
        self.root = root
        self._merit = (False, 0)
        self._moves: list[tuple[Move, range]] = []  # of the best visit to the root so far
        self._replies: list[tuple[Move, range, chess.Board]] = []  # of all visits, each with its position

    def add(self, node: Node) -> None:
        """Hear of a visit to the root, or to one of its children."""
        subtrees = [(move, node.subtree(place)) for place, move in enumerate(node.moves)]
        if node.parent and node.previous is not NULL:
            board = as_chess_board(node.squares, node.side, node.previous)
            self._replies += [(move, tries, board) for move, tries in subtrees]
        elif not node.parent:
            is_whole = not (node.is_doubtful or node.has_cut)
            merit = (is_whole, node.end - node.starts[0])
            if merit > self._merit:
                self._merit = merit
                self._moves = subtrees

    def branches(self, is_wasted: NDArray[np.bool_]) -> list[Branch]:
        """`is_wasted` has a value for each try. The reply "" has a move's own node, and any null move's."""
        branches = []
        for move, tries in self._moves:
            nodes = Counter({"": len(tries)})
            wasted = Counter({"": int(is_wasted[tries.start : tries.stop].sum())})
            for reply, subtree, board in self._replies:
                if subtree.start in tries:
                    size = len(subtree)
                    lost = int(is_wasted[subtree.start : subtree.stop].sum())
                    nodes.update({san_of(board, reply): size, "": -size})
                    wasted.update({san_of(board, reply): lost, "": -lost})
            branches += [Branch(san_of(self.root, move), reply, nodes[reply], wasted[reply]) for reply in nodes]
        return branches
