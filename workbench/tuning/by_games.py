"""A study by games: SPSA's steps on the training openings, and a match of the winner on held-out ones."""

import gc
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.errors import InputError
from workbench.journal import Journal
from workbench.judging.studies import StudySummary
from workbench.matches import match
from workbench.matches.games import Arena, as_side
from workbench.measure.runner import Runner
from workbench.measure.searcher import Stop
from workbench.progress import Status
from workbench.suites import Position
from workbench.suites.sets import shuffled
from workbench.tuning.method import Findings
from workbench.tuning.plan import Plan
from workbench.tuning.space import Point
from workbench.tuning.spsa import Step, Walk
from workbench.tuning.trial_log import followed

FORMAT = 1
STEPS = "spsa.jsonl"
FACTS = ("number", "lead", "state", "seconds")


def _step(line: Any, size: int) -> Step:
    step = Step(**line)
    if len(step.signs) != size or set(step.signs) - {1, -1} or step.lead not in range(-2, 3) or step.seconds < 0:
        raise ValueError
    return step


def _play(signs: list[int], arena: Arena, opening: Position, number: int, stop: Stop) -> Step:
    pair = arena.play(opening, number, stop)
    return Step(signs, pair.half_points - 2, round(sum(sum(game.seconds) for game in pair.games), 4))


class ByGames:
    def __init__(self, plan: Plan, folder: Path, runner: Runner, _parallel: int | None) -> None:
        assert plan.test_match
        self.plan, self.folder, self.runner, self.test_match = plan, folder, runner, plan.test_match
        self.journal = Journal(folder / STEPS, FORMAT, partial(_step, size=len(plan.space.axes)), "a study's journal")
        self.id, self.steps = self.journal.header.get("id") or uuid.uuid4().hex[:16], self.journal.entries
        if self.steps:
            followed(folder, self.journal.header.get("identity", {}), *(it.identity for it in (plan, *plan.earlier())))
        self.journal.begin({"format": FORMAT, "id": self.id, "identity": plan.identity})
        self.walk = Walk(plan, self.steps)

    def _tasks(self) -> Iterator[tuple[Any, ...]]:
        plan = self.plan
        openings = shuffled(match.openings(plan.sets["train"], None), plan.experiment.seed)
        for number in range(len(self.steps) + 1, self.walk.length + 1):
            signs, points = self.walk.probe(number)
            try:
                sides = [as_side(plan.searcher(point), plan.start.name) for point in points]
            except InputError as error:  # values that are each in range, but do not fit together
                yield Step, signs, 0, 0.0, str(error)
            else:
                arena = Arena(sides, ("plus", "minus"), self.test_match.conditions)
                yield _play, signs, arena, openings[(number - 1) % len(openings)], number, self.runner.stop

    def move(self) -> int:
        length = self.walk.length
        try:
            with Status(lambda: f"game {2 * len(self.steps):,} of {2 * length:,}", self.runner.progress) as status:
                for step in self.runner.workers.in_order(self._tasks(), self.plan.experiment.lag):
                    self.journal.add(step)
                    self.walk.take(step)
                    status.update(len(self.steps) / length)
        finally:
            gc.unfreeze()  # games on a clock freeze what exists
        return len(self.steps)

    def point(self, number: int) -> Point:
        return self.walk.point(self.walk.path[number])

    def _rows(self) -> pd.DataFrame:
        """The start, and then the values after each step."""
        rows = []
        for number, step in enumerate([Step([], 0, 0), *self.steps]):
            values = {f"parameter.{name}" if name in FACTS else name: it for name, it in self.point(number).items()}
            state = "failed" if step.error else "complete"
            rows.append({"number": number, "lead": step.lead, **values, "state": state, "seconds": step.seconds})
        return pd.DataFrame(rows)

    def conclude(self, plan: Plan) -> Findings:
        steps, winner, tables = self.steps, self.walk.winner(), {"trials.csv": self._rows()}
        errors = [step.error for step in steps if step.error]
        tally = {"total": len(steps), "failed": len(errors), "games": 2 * (len(steps) - len(errors))}
        facts: StudySummary = {
            "limit": self.test_match.conditions.limit,
            "test": None,
            "test_games": plan.experiment.test_games,
            "winner": winner,
            "trials": tally | {"seconds": round(sum(step.seconds for step in steps), 1)},
            "warnings": [f"{len(errors):,} steps had values that were refused, such as: {it}" for it in errors[:1]],
        }
        if winner:
            sides = plan.sides(plan.searcher(self.point(winner)))
            score, facts["test"] = self.test_match.play(sides, self.folder, self.runner, plan.experiment.name, self.id)
            tables["test.csv"] = pd.DataFrame(score.game_rows)
        return Findings(facts, tables)
