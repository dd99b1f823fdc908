"""Rebuilding a search's tree from its trace. Only the path from the root to the present node is kept."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import chess

from workbench.engines.traces import slips
from workbench.engines.traces.board import BLACK, NULL, WHITE, Move, fits, move_of, squares_of
from workbench.engines.traces.lines import Malformed, Step, step_of
from workbench.engines.traces.nodes import Node
from workbench.errors import InputError

MOST_MISFITS = 0.002  # as a share of the tries
MOST_REREADINGS = 0.02
LEAST_TRIES = 5_000  # that those shares are taken of, so that a slip in the first lines is not judged too soon
MOST_PLIES = 250
NOT_SKIPPING = 10**9

_steps: dict[str, Step] = {}  # by their lines, of which there are only some thousands


@dataclass
class Doubts:
    """What could not simply be followed, over all the searches of one engine."""

    tries: int = 0  # in the searches that have ended
    misfits: int = 0  # lines that fit no reading
    skipped: int = 0  # tries at or below those lines
    rereadings: int = 0  # lines that fit only once an earlier line was read in another way
    first_misfit: str = ""  # a message on it
    first_rereading: str = ""


def _for_mover(node: Node, move: Move) -> Node:
    """Allow for a null move that is not counted as a ply: go into it, or come back from it, if the colour says so."""
    piece = node.squares[move.origin]
    if move is NULL or not piece or piece & BLACK == node.side or not node.parent:
        return node
    return node.parent if node.parent.ply == node.ply else node.child(NULL, node.ply)


def _replayed(parent: Node, first_move: Move, path: list[Node]) -> Node | None:
    """Rebuild a path below `parent` with another first move. Return its end, or None if a move no longer fits."""
    node = parent.child(first_move, path[0].ply)
    for old in path[1:]:
        move = old.previous
        if move is not NULL:
            node = _for_mover(node, move)
            if not fits(node.squares, node.side, move):
                return None
            node.moves = [move]
            node.starts = old.parent.starts[-1:] if old.parent else []
            node.is_quiescence = bool(old.parent and old.parent.is_quiescence)
            node.is_doubtful = True
        if old.ply > node.ply:
            node = node.child(move, old.ply)
    return node


def _other_readings(path: list[Node]) -> Iterator[tuple[Node, Move, list[Node]]]:
    """Yield each node of the path with a move by which it may really have been left, and the nodes below it.

    That move is a null move that began another visit, or a first move whose search came after a singular search.
    """
    for level in reversed(range(1, len(path) - 1)):
        node = path[level]
        below = path[level + 1 :]
        if node.moves and node.ply < below[0].ply:
            yield node, NULL, below
        first_move = node.first_unsearched
        if first_move and first_move is not below[0].previous:
            yield node, first_move, below


class Follower:
    """Follows one search. `on_visit` is given each node as a visit to it ends, and must keep no hold of the node."""

    def __init__(self, name: str, root: chess.Board, on_visit: Callable[[Node], None], doubts: Doubts) -> None:
        self.name = name
        self.root_board = root
        self.on_visit = on_visit
        self.doubts = doubts
        self.root = Node(squares_of(root), WHITE if root.turn else BLACK, 0, None, NULL)
        self.top = self.root
        self.tries = 0
        self.is_whole = False  # the search has ended, and was not stopped
        self._root_moves = {move_of(move.uci()) for move in root.legal_moves}
        self._recent_lines = deque[str](maxlen=slips.SHOWN_LINES)
        self._skipping_from = NOT_SKIPPING  # the ply of a line that did not fit

    def read(self, lines: Iterable[str], most_tries: int) -> bool:
        """Follow these lines, and return whether there is room for more."""
        for line in lines:
            step = _steps.get(line) or self._parsed(line)
            if step is None:
                continue
            self._recent_lines.append(line)
            ply, move, is_quiescence = step
            if ply >= self._skipping_from:
                self.doubts.skipped += move is not None
                self.tries += move is not None
            elif move is None:
                self._cut(ply)
            else:
                self._try(ply, move, is_quiescence)
            if self.tries >= most_tries:
                return False
        return True

    def end(self, is_whole: bool) -> None:
        """End the search. If it was stopped, the visits below the root are left out, since they are unfinished."""
        self.is_whole = is_whole
        if is_whole:
            self._rise_to(self.root.ply)
        self.root.is_doubtful = not is_whole
        self._end_visit(self.root)
        self.doubts.tries += self.tries

    def _parsed(self, line: str) -> Step | None:
        try:
            step = step_of(line)
        except Malformed as error:
            raise InputError(f"{self.name}: cannot read the line `{line.strip()[:80]}` of its trace. {error}") from None
        if step:
            _steps[line] = step
        return step

    def _end_visit(self, node: Node) -> None:
        if not node.moves:
            return
        node.end = self.tries
        if node.parent and not node.is_quiescence and node.parent.height <= node.height:
            node.parent.height = node.height + 1
        self.on_visit(node)
        node.begin_again()

    def _rise_to(self, ply: int) -> Node:
        node = self.top
        while node.ply > ply and node.parent:
            self._end_visit(node)
            node = node.parent
        self.top = node
        return node

    def _cut(self, ply: int) -> None:
        """A cutoff at a node with no move is passed over: it is by the table, by standing pat or by a null move."""
        self._skipping_from = NOT_SKIPPING
        node = self._rise_to(ply)
        if node.ply == ply and node.moves:
            node.has_cut = True
            self._end_visit(node)

    def _try(self, ply: int, move: Move, is_quiescence: bool) -> None:
        self._skipping_from = NOT_SKIPPING
        if not self.tries:
            self.root.ply = ply
        node = self.top
        if node.ply > ply:
            node = self._rise_to(ply)
        elif node.ply < ply <= MOST_PLIES:
            node = self.top = node.descendant_at(ply)
        if node.ply == ply and fits(node.squares, node.side, move) and (node.parent or not is_quiescence):
            self._add(node, move, is_quiescence)
        else:
            self._try_another_way(Step(ply, move, is_quiescence), move)
        self.tries += 1

    def _add(self, node: Node, move: Move, is_quiescence: bool) -> None:
        moves = node.moves
        if moves:
            is_new_visit = is_quiescence != node.is_quiescence or (not node.parent and self._root_moves <= set(moves))
            if move is moves[-1] and not is_new_visit:  # it is searched again, as after a reduction
                return
            if is_new_visit or move in moves:
                self._end_visit(node)
            elif len(moves) == 1 and self.tries == node.starts[0] + 1 and not node.first_unsearched:
                node.first_unsearched = moves[0]
        node.is_quiescence = is_quiescence
        node.moves.append(move)
        node.starts.append(self.tries)

    def _try_another_way(self, step: Step, move: Move) -> None:
        node = self.top
        if node.ply != step.ply or not node.parent:
            raise InputError(self._message(step))
        if move is NULL:
            self._end_visit(node)  # so that the next ply is reached by a null move
            return
        mover = _for_mover(node, move)
        if fits(mover.squares, mover.side, move):
            self._end_visit(node)
            self.top = mover
            self._add(mover, move, step.is_quiescence)
        elif not self._reread(step, move):
            self._skip(step)

    def _reread(self, step: Step, move: Move) -> bool:
        """Look for another reading of the path, under which the move fits."""
        for node, first_move, below in _other_readings(self.top.path()):
            end = _replayed(node, first_move, below)
            mover = end and _for_mover(end, move)
            if not (mover and fits(mover.squares, mover.side, move)):
                continue
            self.doubts.rereadings += 1
            self.doubts.first_rereading = self.doubts.first_rereading or self._message(step)
            self._refuse_too_many(self.doubts.rereadings, MOST_REREADINGS, self.doubts.first_rereading)
            node.is_doubtful = True
            self._end_visit(node)
            if first_move is not NULL:
                node.moves = [first_move]
                node.starts = [self.tries]
            self.top = mover
            mover.is_doubtful = True
            self._add(mover, move, step.is_quiescence)
            return True
        return False

    def _skip(self, step: Step) -> None:
        self.doubts.misfits += 1
        self.doubts.skipped += 1
        self.doubts.first_misfit = self.doubts.first_misfit or self._message(step)
        self._refuse_too_many(self.doubts.misfits, MOST_MISFITS, self.doubts.first_misfit)
        self.top.is_doubtful = True
        self._skipping_from = step.ply

    def _refuse_too_many(self, number: int, most_share: float, message: str) -> None:
        if number > most_share * max(self.doubts.tries + self.tries, LEAST_TRIES):
            raise InputError(message)

    def _message(self, step: Step) -> str:
        return slips.message(self.name, self.root_board, self.top, step, list(self._recent_lines))
