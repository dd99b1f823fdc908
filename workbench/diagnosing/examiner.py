"""Shows each visit of a trace to the checks, and adds up their cases, their waste and the cutoffs."""

from collections import Counter
from collections.abc import Sequence

import chess
import numpy as np

from workbench.diagnosing.check import Case, Check, Tally
from workbench.diagnosing.findings import Branch, Cutoffs, Example
from workbench.diagnosing.memory import Memory, TableMove
from workbench.diagnosing.picture import Picture
from workbench.diagnosing.scene import Scene
from workbench.engines.traces.board import as_chess_board, san_of
from workbench.engines.traces.nodes import Node

MAIN = "main search"
QUIESCENCE = "quiescence search"
STAGES = ("hash move", "capture or promotion", "killer or countermove", "other quiet move")
TABLE, TACTICAL, FAVOURITE, QUIET = STAGES
SMALLEST_SIZE = 5  # searches are grouped by powers of four of their tries, and all under 4 ** 5 are one group
SHORT_EXAMPLE = 6  # moves


def size_of(tries: int) -> int:
    """The tries from which this search's group begins."""
    power = tries.bit_length() - 1 >> 1
    return 4**power if power >= SMALLEST_SIZE else 0


def _stage_of_cutter(scene: Scene) -> str:
    move = scene.moves[scene.cutter]
    if scene.table_move and move is scene.table_move.move:
        return TABLE
    if scene.is_tactical(scene.cutter):
        return TACTICAL
    return FAVOURITE if move in scene.favourites else QUIET


def _example(scene: Scene, case: Case, wasted: int) -> Example:
    node = scene.node
    board = as_chess_board(node.squares, node.side, node.previous)
    tried = [san_of(board, move) for move in scene.moves[: case.place + 1]]
    return Example(board.fen(), tried, scene.moves[case.place].uci, case.place == scene.cutter, wasted)


class Examiner:
    """Of one side. Call `begin`, then `visit` for each visit of a search, and then `end`."""

    def __init__(self, checks: Sequence[Check]) -> None:
        self.tallies = {check.name: Tally() for check in checks}
        self.examples: dict[str, Example] = {}
        self.nodes = 0
        self._checks = {kind: [check for check in checks if check.is_of_quiescence == kind] for kind in (False, True)}
        self._merits: dict[str, tuple[bool, bool, int]] = {}  # of the examples
        self._cutoffs = Counter[str]()
        self._first_cutoffs = Counter[str]()
        self._waste = Counter[str]()
        # Each try of a search has a bit for each kind of waste, so that no node counts twice for one kind.
        self._bits = {name: 1 << place for place, name in enumerate([MAIN, QUIESCENCE, *STAGES, *self.tallies])}
        self.begin(chess.Board(), 0)

    def begin(self, root: chess.Board, most_tries: int) -> None:
        self._memory = Memory()
        self._marks = np.zeros(most_tries, np.uint32)
        self.picture = Picture(root)

    def end(self, tries: int) -> None:
        self.nodes += tries
        for name, bit in self._bits.items():
            self._waste[name] += int(np.count_nonzero(self._marks & bit))
        for name, tally in self.tallies.items():
            tally.waste = self._waste[name]

    def branches(self) -> list[Branch]:
        """The picture of the last search."""
        return self.picture.branches(self._marks & self._bits[MAIN] > 0)

    def cutoffs(self, names: Sequence[str]) -> list[Cutoffs]:
        """Those of some parts of the search, or of some stages. One without a cutoff is left out."""
        return [
            Cutoffs(name, self._cutoffs[name], self._first_cutoffs[name], self._waste[name] / self.nodes)
            for name in names
            if self._cutoffs[name]
        ]

    def visit(self, node: Node) -> None:
        if not (node.parent and node.parent.parent):
            self.picture.add(node)
        scene = Scene(node, self._memory)
        if not node.is_doubtful:
            if node.parent:
                self._check(scene)
            if node.has_cut:
                self._count_cutoff(scene)
        self._remember(scene)

    def _mark(self, tries: range, bits: int) -> None:
        self._marks[tries.start : tries.stop] |= bits

    def _check(self, scene: Scene) -> None:
        is_quiescence = scene.node.is_quiescence
        if is_quiescence and len(scene.moves) < 2:
            return
        for check in self._checks[is_quiescence]:
            for case in check.cases(scene):
                self._add(check.name, scene, case)

    def _add(self, name: str, scene: Scene, case: Case) -> None:
        tally = self.tallies[name]
        agrees = not case.ahead
        if case.counts:
            tally.by_size[size_of(scene.node.end)].add(agrees)
            if case.is_last is not None:
                tally.last.add(case.is_last)
        if case.group:
            tally.groups[case.group].add(agrees)
        has_cut = case.place == scene.cutter
        if agrees or case.place == len(scene.moves) or not (has_cut or case.counts):
            return
        subtrees = [scene.node.subtree(place) for place in case.ahead]
        if has_cut:
            for subtree in subtrees:
                self._mark(subtree, self._bits[name])
        wasted = sum(map(len, subtrees))
        merit = (case.place < SHORT_EXAMPLE, has_cut, wasted)
        if merit > self._merits.get(name, (False, False, 0)):
            self._merits[name] = merit
            self.examples[name] = _example(scene, case, wasted)

    def _count_cutoff(self, scene: Scene) -> None:
        node = scene.node
        names = (QUIESCENCE,) if node.is_quiescence else (MAIN, _stage_of_cutter(scene))
        for name in names:
            self._cutoffs[name] += 1
            self._first_cutoffs[name] += not scene.cutter
        if scene.cutter:
            self._mark(range(node.starts[0], node.starts[-1]), sum(self._bits[name] for name in names))

    def _remember(self, scene: Scene) -> None:
        node = scene.node
        memory = self._memory
        if node.is_quiescence or not node.has_cut:
            memory.note_position(scene.key, None)
            return
        move = scene.moves[scene.cutter]
        if scene.table_move and scene.table_move.move is move:
            memory.note_position(scene.key, scene.table_move)
        else:
            is_first_visit = scene.key not in memory.table
            follows_a_capture = any(place < scene.cutter for place in scene.captures)
            memory.note_position(scene.key, TableMove(move, makes_a_case=is_first_visit and follows_a_capture))
        if not node.squares[move.target]:
            memory.note_cutoff_on_an_empty_square(node)
        if not scene.is_tactical(scene.cutter):
            before = [scene.moves[place] for place in scene.quiets if place < scene.cutter]
            memory.note_quiet_cutoff(node, before, [move for move in before if move not in scene.favourites])
