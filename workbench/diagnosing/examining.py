"""Examining a side: its searches, from the first line of its trace to its `Order`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from workbench.diagnosing import judging
from workbench.diagnosing.checks import all_checks
from workbench.diagnosing.examiner import MAIN, QUIESCENCE, STAGES, Examiner
from workbench.diagnosing.findings import Branch, Order
from workbench.diagnosing.positions import Task
from workbench.diagnosing.tracers import EngineTracer, TooSlow, Tracer
from workbench.engines.traces.follower import Doubts, Follower
from workbench.engines.traces.nodes import Node
from workbench.errors import InputError, warn
from workbench.measure.searcher import Stop
from workbench.sides.side import Side

OPEN_DEPTH = 20  # a search that deepens step by step is stopped by its budget long before
FIXED_DEPTH = 4  # for an engine that searches only the depth that it is asked for
TRIAL_TRIES = 20_000
PICTURE_TRIES = 80_000  # the most, for each search of a picture of two sides


def _tracer(side: Side, first_task: Task, stop: Stop) -> Tracer:
    if side.is_engine:
        tracer = EngineTracer(side, stop)
        tracer.require_a_trace(first_task.position)
        return tracer
    from workbench.diagnosing.own_tracer import OrdererTracer  # late, since an engine needs none of the kernel

    assert side.kernel
    return OrdererTracer(side.name, side.kernel)


@dataclass
class _Reading:
    """The searches of one side."""

    tracer: Tracer
    doubts: Doubts = field(default_factory=Doubts)
    slow_searches: int = 0

    def follow(self, task: Task, depth: int, on_visit: Callable[[Node], None]) -> Follower:
        """Each search gets a new process, since few engines can be stopped in the middle of one."""
        follower = Follower(self.tracer.name, task.position.board(), on_visit, self.doubts)
        try:
            with self.tracer.started() as search:
                pieces = search(task.position, depth, task.most_tries)
                is_whole = all(follower.read(text.splitlines(), task.most_tries) for text in pieces)
        except TooSlow:
            self.slow_searches += 1
            is_whole = False
        follower.end(is_whole)
        return follower

    def find_limits(self, task: Task) -> int:
        """Find out in a trial how to make the engine search until the budget is spent, and return the depth to ask for.

        An engine that deepens step by step soon comes to its second root move. Any other does not.
        """
        root_moves = []

        def note_root_moves(node: Node) -> None:
            if not node.parent:
                root_moves.extend(node.moves)

        follower = self.follow(task._replace(most_tries=TRIAL_TRIES), OPEN_DEPTH, note_root_moves)
        if follower.tries < TRIAL_TRIES and isinstance(self.tracer, EngineTracer):
            self.tracer.allow_time()
        return OPEN_DEPTH if len(root_moves) > 1 else FIXED_DEPTH

    def tree(self, task: Task, depth: int) -> list[Branch]:
        """The picture of a search to this depth. It is empty if the search does not end within the task's budget."""
        examiner = Examiner([])
        examiner.begin(task.position.board(), task.most_tries)
        follower = self.follow(task, depth, examiner.visit)
        return examiner.branches() if follower.is_whole else []


def _notes(reading: _Reading, examiner: Examiner) -> list[str]:
    notes = []
    doubts = reading.doubts
    if doubts.misfits:
        warn(doubts.first_misfit)
        notes.append(f"{doubts.misfits:,} lines could not be followed, so {doubts.skipped:,} nodes are left out.")
    if not examiner.cutoffs([QUIESCENCE]):
        notes.append(
            "The trace shows no cutoff in the quiescence search. To check that too, print `qtry` and `cut` there."
        )
    if reading.slow_searches:
        notes.append(f"{reading.slow_searches:,} searches were too slow to reach their budget, so figures may vary.")
    return notes


def _order(
    side: Side, reading: _Reading, tasks: Sequence[Task], depth: int | None, on_task: Callable[[], object]
) -> Order:
    tracer = reading.tracer
    depth = depth or reading.find_limits(tasks[-1])
    checks = all_checks()
    examiner = Examiner(checks)
    for task in tasks:
        examiner.begin(task.position.board(), task.most_tries)
        examiner.end(reading.follow(task, depth, examiner.visit).tries)
        on_task()
    if depth > 1 and not examiner.cutoffs([MAIN, QUIESCENCE]):
        raise InputError(
            f"{side.name}: its trace has no cutoff. Print `cut PLY` where a move fails high, with the PLY of its `try`"
        )
    results = []
    for check in checks:
        tally = check.trial(tracer, [task.position for task in tasks]) or examiner.tallies[check.name]
        results.append(judging.result_of(check, tally, examiner.examples.get(check.name), examiner.nodes))
    return Order(
        name=side.name,
        about=side.searcher.describe(),
        nodes=examiner.nodes,
        checks=results,
        parts=examiner.cutoffs([MAIN, QUIESCENCE]),
        stages=examiner.cutoffs(STAGES),
        tree=examiner.branches(),
        notes=_notes(reading, examiner),
    )


def _trees_at_one_depth(readings: Sequence[_Reading], task: Task, deepest: int) -> list[list[Branch]]:
    """Each side's picture, at the greatest depth that all sides finish.

    Within a budget of nodes, a better order searches deeper. Its last iteration would be larger, and so look worse.
    """
    task = task._replace(most_tries=min(task.most_tries, PICTURE_TRIES))
    trees: list[list[Branch]] = [[] for _ in readings]
    for depth in range(1, deepest + 1):
        deeper_trees = [reading.tree(task, depth) for reading in readings]
        if not all(deeper_trees) or deeper_trees == trees:  # a search is too large, or none goes any deeper
            break
        trees = deeper_trees
    return trees


def examine(
    sides: Sequence[Side], tasks: Sequence[Task], depth: int | None, on_task: Callable[[], object]
) -> list[Order]:
    """Each side's order. The picture is of the last task's position."""
    stop = Stop()
    readings = [_Reading(_tracer(side, tasks[-1], stop)) for side in sides]
    orders = [_order(side, reading, tasks, depth, on_task) for side, reading in zip(sides, readings, strict=True)]
    if len(orders) == 1:
        return orders
    trees = _trees_at_one_depth(readings, tasks[-1], depth or OPEN_DEPTH)
    return [replace(order, tree=tree) for order, tree in zip(orders, trees, strict=True)]
