"""The steps of a study by games. Each is a pair of games on a training opening, and `spsa.py` has the arithmetic."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from workbench.errors import InputError, warn
from workbench.matches.book import Book
from workbench.matches.faults import FaultLog
from workbench.matches.games import Arena, Pair
from workbench.matches.playing import Task, referees
from workbench.matches.speeds import check_limit
from workbench.measure.runner import Runner
from workbench.progress import Status
from workbench.rows import listed
from workbench.runs import layout
from workbench.runs.run import Run
from workbench.suites.sets import shuffled
from workbench.tuning.methods.spsa import Step, Walk
from workbench.tuning.methods.trail import Trail
from workbench.tuning.planning.plan import Plan
from workbench.tuning.spaces.space import Point

FORMAT = 3
STEP_COLUMNS = ("number", "lead", "state", "seconds", "games")  # of a step's row, beside the parameters


@dataclass(frozen=True)
class Unplayed:
    """It stands in for a pair whose values are each in range, but do not fit together."""

    cause: str


def _step_of(signs: list[int], pair: Pair | Unplayed) -> Step:
    if isinstance(pair, Unplayed):
        return Step(signs, lead=0, seconds=0.0, error=pair.cause)
    seconds = sum(sum(game.seconds) for game in pair.games)
    faults = [game.fault for game in pair.games if game.fault]
    return Step(signs, pair.half_points - 2, round(seconds, 4), faults=faults, is_mirrored=pair.is_mirrored)


class Steps:
    def __init__(self, plan: Plan, run: Run, runner: Runner) -> None:
        assert plan.test_match
        self.plan = plan
        self.run = run
        self.runner = runner
        self.test_match = plan.test_match
        self._journal = run.journal(layout.SPSA_JOURNAL, FORMAT, Step)
        self.finished = self._journal.entries  # it grows with the journal
        for line_number, step in enumerate(self.finished, 2):  # the first line has the format
            if len(step.signs) != len(plan.space.axes):
                raise self._journal.damaged(line_number)
        if not self.finished:
            check_limit(plan.start.for_play().player, self.test_match.terms)
        self._journal.begin()
        self.walk = Walk(plan, self.finished)

    def point(self, number: int) -> Point:
        """The values after this step. Step 0 is the start."""
        return self.walk.point(self.walk.path[number])

    def value_columns(self, number: int) -> dict[str, float]:
        """The same values, under names that no other column has."""
        values = self.point(number)
        return {f"parameter.{name}" if name in STEP_COLUMNS else name: value for name, value in values.items()}

    def take_missing(self) -> None:
        """Play the steps that are still due."""
        lag = self.plan.spec.lag
        if self.runner.workers.size > lag:
            warn(
                f"only {lag} of the {self.runner.workers.size} workers have a pair of games to play; "
                "to use them all, start a new study with a higher --lag"
            )
        try:
            self._play()
        except BaseException as error:
            has_values = self.finished and len(self.walk.path) > len(self.finished)
            if has_values:
                where = self.run.path(layout.SPSA_VALUES)
                error.add_note(f"So far: {self._standing()}. All the values are in {where}.")
            raise
        self.run.write(layout.SPSA_VALUES, self.walk.lines())

    def _arena(self, points: list[Point]) -> Arena:
        players = [self.plan.side(point).for_play().player for point in points]
        return Arena(players, ("plus", "minus"), self.test_match.terms)

    def _tasks(self, task_of_pair: Task) -> Iterator[tuple[Any, ...]]:
        """Make a task for each missing step: a function, followed by its arguments."""
        book = Book(self.plan.sets["train"])
        book.check(2)
        openings = shuffled(book.own, self.plan.spec.seed)
        for number in range(len(self.finished) + 1, self.walk.length + 1):
            _, points = self.walk.shifted_points(number)
            try:
                arena = self._arena(points)
            except InputError as error:
                yield Unplayed, str(error)  # a task all the same, so that it keeps its place among the pairs
            else:
                yield task_of_pair(arena, openings[(number - 1) % len(openings)], number)

    def _standing(self) -> str:
        taken = len(self.finished)
        values = listed(f"{name}={value:.6g}" for name, value in self.point(taken).items())
        return f"game {2 * taken:,} of {2 * self.walk.length:,}: {values}"

    def _trail_row(self, number: int) -> dict[str, float]:
        return {"games": 2 * number, **self.value_columns(number)}

    def _play(self) -> None:
        trail = Trail(self.run, map(self._trail_row, range(len(self.finished) + 1)))
        earlier_faults = [fault for step in self.finished for fault in step.faults]
        with (
            referees(self._arena([self.plan.space.start] * 2), self.runner) as (workers, task_of_pair),
            Status(self._standing, self.runner.progress) as status,
            FaultLog(self.run, earlier_faults, self.test_match.terms.is_timed) as faults,
        ):
            for pair in workers.in_order(self._tasks(task_of_pair), self.plan.spec.lag):
                signs, _ = self.walk.shifted_points(len(self.finished) + 1)
                step = _step_of(signs, pair)
                self._journal.add(step)
                self.walk.take(step)
                self.run.write(layout.SPSA_VALUES, self.walk.lines())
                trail.add(self._trail_row(len(self.finished)))
                if isinstance(pair, Pair):
                    faults.add(game.fault for game in pair.games)
                status.update(len(self.finished) / self.walk.length)
