"""What one iteration of a search does along a line of moves. The search goes on exactly as it would alone."""

import functools
import inspect
from dataclasses import dataclass, field
from typing import Any

from workbench.inside.stepping import Function, Live, Stepper, compiled
from workbench.kernel import entries
from workbench.kernel.picker import move_in
from workbench.kernel.search import selective
from workbench.kernel.search.leaves import UNKNOWN
from workbench.searches.player import Player

SEARCHES, PAST_HORIZON = ("search", "leaf"), ("horizon", "quiesce")
ITERATIONS = ("by_mtdf", "by_windows", "search_root")
ENDINGS = {"settles": "table", "arrive": "draw", "drawn_in_play": "draw"}  # a yes from one of these ends a node
Line = tuple[int, ...]


@dataclass
class Step:
    """A move that a node listed."""

    key: int  # that it was sorted by
    terms: dict[str, int]
    place: int | None = None
    opened: int = 0  # the count when it was taken
    beta: int = 0
    skipped_by: str = ""
    reduced_by: str = ""
    extended_by: str = ""
    searches: list["Visit"] = field(default_factory=list)
    nodes: int = 0
    move: int = 0
    wasted: int = 0  # of its nodes, further down
    wasted_before: int = 0


@dataclass
class Visit:
    """One search of one node."""

    line: Line
    depth: int
    alpha: int
    beta: int
    parent: "Visit | None"
    score: int = 0
    nodes: int = 0
    wasted: int = 0
    past_horizon: bool = False
    ended_by: str = ""  # before any move
    lowered_by: str = ""
    quiets_skipped_by: str = ""
    steps: dict[int, Step] = field(default_factory=dict)
    taken: list[Step] = field(default_factory=list)


class _Tracer(Stepper):
    """Interprets the nodes of the line, and the children of its last."""

    def __init__(self, player: Player, line: Line) -> None:
        super().__init__(player)
        self.line, self.visits, self.path = line, list[Visit](), list[Visit]()
        self.stand_ins["leaf_base"] = lambda *_: UNKNOWN  # go without a shortcut that changes no count
        self.hooks = {player.state["rules"][name]: name for name in player.state["rules"].dtype.names}
        self.python = functools.cache(lambda dispatcher: self.interpreted(dispatcher, self._watch))

    def _watch(self, name: str, dispatcher: Any, run: Function) -> Function:
        if name in SEARCHES + PAST_HORIZON:
            return functools.partial(self._search, dispatcher)
        if name in ITERATIONS:
            return self.python(dispatcher)

        def watched(*arguments: Any) -> Any:
            answer = run(*arguments)
            if self.path:
                self._note(self.path[-1], name, arguments, answer)
            return answer

        return watched

    def _search(self, dispatcher: Any, state: Live, frame: Live, *rest: Any) -> int:
        parent, past_horizon = self.path[-1] if self.path else None, dispatcher.__name__ in PAST_HORIZON
        if parent and frame.ply == len(parent.line) and dispatcher.__name__ == "search":  # internal deepening
            return compiled(dispatcher)(state, frame, *rest)
        if parent and frame.ply == len(parent.line):  # the same node, handed on
            parent.past_horizon = past_horizon
            return self.python(dispatcher)(state, frame, *rest)
        line = (*parent.line, frame.move) if parent else ()
        given = inspect.signature(dispatcher.py_func).bind(state, frame, *rest).arguments
        visit = Visit(line, int(given.get("depth", 0)), int(given["alpha"]), int(given["beta"]), parent)
        visit.past_horizon, on_line = past_horizon, line == self.line[: len(line)]
        self.visits += [visit] * on_line
        opened = state.nodes - past_horizon  # there the parent has counted it
        wasted = state.wasted
        self.path.append(visit)
        run = self.python(dispatcher) if on_line or line[:-1] == self.line else compiled(dispatcher)
        visit.score = int(run(state, frame, *rest))
        self.path.pop()
        visit.nodes = state.nodes - opened
        visit.wasted = state.wasted - wasted
        self._close_step(visit)
        if parent and frame.move:
            parent.taken[-1].searches.append(visit)
        elif parent and -visit.score >= parent.beta:
            parent.ended_by = "null_move"
        return visit.score

    def _close_step(self, visit: Visit) -> None:
        for step in visit.taken[-1:]:
            step.nodes = self.state.nodes - step.opened
            step.wasted = self.state.wasted - step.wasted_before

    def _note(self, visit: Visit, name: str, arguments: tuple[Any, ...], answer: Any) -> None:
        frame = self.frames[len(visit.line)]
        if name in ("has_next", "score_horizon_moves") and len(visit.line) <= len(self.line):
            self._note_listed(visit, frame)
        elif name == "take_listed":
            self._close_step(visit)
            visit.taken.append(step := visit.steps.setdefault(answer, Step(0, {})))
            step.place, step.opened, step.beta = frame.tried, self.state.nodes, frame.beta
            step.move, step.wasted_before = answer, self.state.wasted
        elif name in ENDINGS and answer:
            visit.ended_by = ENDINGS[name]
        elif name == "reduction_of" and answer:
            visit.taken[-1].reduced_by = "lmr"
        elif name == "call" and arguments[0] in self.hooks:
            self._note_rule(visit, frame, self.hooks[arguments[0]], answer)

    def _note_listed(self, visit: Visit, frame: Live) -> None:
        listed = {compiled(move_in)(frame, key): key for key in frame.moves[frame.tried : frame.size].tolist()}
        if new := [move for move in listed if move not in visit.steps]:
            with self.player.undone():
                visit.steps |= {move: Step(listed[move], self._terms(visit, frame, move)) for move in new}

    def _terms(self, visit: Visit, frame: Live, move: int) -> dict[str, int]:
        if visit.line != self.line or visit.past_horizon:
            return {}
        self.stand_ins["call"](self.player.program.hook("inspect"), self.state, frame, move)
        return self.player.inspected()

    def _note_rule(self, visit: Visit, frame: Live, hook: str, answer: int) -> None:
        if not self.player.rulebook or (answer == selective.SEARCH_ON if hook == "exit" else answer <= 0):
            return
        rule = self.player.rulebook.names[frame.rule]
        if hook == "exit":
            visit.ended_by = rule
        elif hook == "lower" and frame.depth > 1:
            visit.lowered_by = rule
        elif hook == "reduce":
            visit.taken[-1].reduced_by = rule
        elif hook == "extend":
            visit.taken[-1].extended_by = rule
        elif hook in ("skip", "horizon_skip"):
            visit.taken[-1].skipped_by = rule
            if answer == selective.SKIP_QUIETS:
                visit.quiets_skipped_by = rule


def trace(player: Player, depth: int, line: Line) -> list[Visit]:
    """Search one iteration, and return its visits to the root and to each node of the line, in the order they began.

    The searches that a rule makes for itself count among the nodes, but are not visits.
    """
    tracer = _Tracer(player, line)
    with player.naming_faults():
        tracer.python((selective if player.settings.selective else entries).deepen)(player.address, depth, depth)
    return tracer.visits
