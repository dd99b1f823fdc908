"""A study by games: SPSA's steps on the training openings, and a match of the winner on held-out ones."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from workbench.errors import InputError, warn
from workbench.matches.book import Book
from workbench.matches.faults import FaultLog
from workbench.matches.games import Arena, Pair
from workbench.matches.playing import Task, referees
from workbench.matches.speeds import check_limit
from workbench.measure.runner import Runner
from workbench.progress import Status
from workbench.rows import frame_of, listed
from workbench.runs import layout
from workbench.runs.run import Run
from workbench.sides.side import Side
from workbench.suites.sets import shuffled
from workbench.tuning.method import Findings
from workbench.tuning.plan import Plan
from workbench.tuning.space import Point
from workbench.tuning.spsa import Step, Walk
from workbench.tuning.summary import StudySummary
from workbench.tuning.trail import Trail

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT = 3
VALUES = "spsa.txt"
FACTS = ("number", "lead", "state", "seconds", "games")


def _step(line: Any, size: int) -> Step:
    step = Step(**line)
    if len(step.signs) != size or set(step.signs) - {1, -1} or step.lead not in range(-2, 3) or step.seconds < 0:
        raise ValueError
    return step


def _step_of(signs: list[int], pair: Pair | str) -> Step:
    """Text in place of a pair says why it was not played."""
    if isinstance(pair, str):
        return Step(signs, 0, 0.0, pair)
    seconds = round(sum(sum(game.seconds) for game in pair.games), 4)
    return Step(
        signs,
        pair.half_points - 2,
        seconds,
        faults=[game.fault for game in pair.games if game.fault],
        is_mirrored=pair.is_mirrored,
    )


def rivals(plan: Plan, best: Side) -> list[Side]:
    return [best.named("winner"), plan.start.named("start")]


class StudyByGames:
    def __init__(self, plan: Plan, run: Run, runner: Runner) -> None:
        assert plan.test_match
        self.plan = plan
        self.run = run
        self.runner = runner
        self.test_match = plan.test_match
        self.journal = run.journal(layout.SPSA_JOURNAL, FORMAT, partial(_step, size=len(plan.space.axes)))
        self.steps = self.journal.entries
        if not self.steps:
            check_limit(plan.start.for_play().player, self.test_match.terms)
        self.journal.begin()
        self.walk = Walk(plan, self.steps)

    def _arena(self, points: list[Point]) -> Arena:
        players = [self.plan.side(point).for_play().player for point in points]
        return Arena(players, ("plus", "minus"), self.test_match.terms)

    def _tasks(self, task: Task) -> Iterator[tuple[Any, ...]]:
        book = Book(self.plan.sets["train"])
        book.check(2)
        openings = shuffled(book.own, self.plan.spec.seed)
        for number in range(len(self.steps) + 1, self.walk.length + 1):
            try:
                arena = self._arena(self.walk.probe(number)[1])
            except InputError as error:  # values that are each in range, but do not fit together
                yield str, str(error)
            else:
                yield task(arena, openings[(number - 1) % len(openings)], number)

    def _standing(self) -> str:
        named = listed(f"{name}={value:.6g}" for name, value in self.point(len(self.steps)).items())
        return f"game {2 * len(self.steps):,} of {2 * self.walk.length:,}: {named}"

    def _columns(self, number: int) -> dict[str, float]:
        return {f"parameter.{name}" if name in FACTS else name: value for name, value in self.point(number).items()}

    def _reached(self, number: int) -> dict[str, float]:
        return {"games": 2 * number, **self._columns(number)}

    def _play(self) -> None:
        trail = Trail(self.run, map(self._reached, range(len(self.steps) + 1)))
        with (
            referees(self._arena([self.plan.space.start] * 2), self.runner) as (workers, task),
            Status(self._standing, self.runner.progress) as status,
            FaultLog(self.run, (fault for step in self.steps for fault in step.faults)) as faults,
        ):
            for pair in workers.in_order(self._tasks(task), self.plan.spec.lag):
                signs, _ = self.walk.probe(len(self.walk.path))
                step = _step_of(signs, pair)
                self.journal.add(step)
                self.walk.take(step)
                self.run.write(VALUES, self.walk.lines())
                trail.add(self._reached(len(self.steps)))
                faults.add([] if isinstance(pair, str) else [game.fault for game in pair.games])
                status.update(len(self.steps) / self.walk.length)

    def move(self) -> int:
        lag = self.plan.spec.lag
        if self.runner.workers.size > lag:
            warn(f"only {lag} of the {self.runner.workers.size} workers have a pair to play; begin with a higher lag")
        try:
            self._play()
        except BaseException as error:
            if self.steps and len(self.walk.path) > len(self.steps):
                error.add_note(f"So far: {self._standing()}. All the values are in {self.run.path(VALUES)}.")
            raise
        self.run.write(VALUES, self.walk.lines())
        return len(self.steps)

    def point(self, number: int) -> Point:
        return self.walk.point(self.walk.path[number])

    def _rows(self) -> "DataFrame":
        """The start, and then the values after each step."""
        rows = []
        for number, step in enumerate([Step([], 0, 0), *self.steps]):
            state = "failed" if step.error else "complete"
            rows.append(
                {"number": number, "lead": step.lead, **self._columns(number), "state": state, "seconds": step.seconds}
            )
        return frame_of(rows)

    def conclude(self) -> Findings:
        errors = [step.error for step in self.steps if step.error]
        faults = sum(len(step.faults) for step in self.steps)
        warnings = []
        if errors:
            warnings.append(f"{len(errors):,} steps had values that were refused, such as: {errors[0]}")
        if faults:
            warnings.append(f"{faults:,} games were lost by a fault; {layout.FAULTS} repeats each")
        facts: StudySummary = {
            "limit": self.test_match.terms.limit,
            "test": None,
            "test_games": self.plan.spec.test_games,
            "winner": self.walk.winner(),
            "moved": self.walk.moved(),
            "games_needed": self.walk.games_needed(),
            "trials": {
                "total": len(self.steps),
                "failed": len(errors),
                "games": 2 * (len(self.steps) - len(errors)),
                "faults": faults,
                "seconds": round(sum(step.seconds for step in self.steps), 1),
            },
            "warnings": warnings,
            "idle": list(self.plan.space.names) if all(step.is_mirrored for step in self.steps) else [],
        }
        tables = {"trials.csv": self._rows()}
        if facts["winner"]:
            best = self.plan.side(self.point(facts["winner"]))
            score, facts["test"] = self.test_match.play(
                self.run, rivals(self.plan, best), self.runner, self.plan.spec.name
            )
            tables["test.csv"] = frame_of(score.game_rows)
        return Findings(facts, tables)
