"""A study by games: SPSA's steps on the training openings, and a match of the winner on held-out ones."""

import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.errors import InputError, warn
from workbench.files import digest, write_whole
from workbench.journal import Journal
from workbench.judging.comparisons import listed
from workbench.judging.studies import StudySummary
from workbench.matches import match
from workbench.matches.book import Book
from workbench.matches.conditions import EARLIER_NODES, LIMITS
from workbench.matches.faults import FAULTS, FaultLog
from workbench.matches.games import Arena, Pair
from workbench.matches.sides import as_side
from workbench.matches.speeds import check_limit
from workbench.measure.runner import Runner
from workbench.progress import Status, Trail
from workbench.suites.sets import shuffled
from workbench.tuning.method import Findings
from workbench.tuning.plan import Plan
from workbench.tuning.space import Point
from workbench.tuning.spsa import Step, Walk
from workbench.tuning.trial_log import followed

FORMAT = 2
STEPS, VALUES = "spsa.jsonl", "spsa.txt"
FACTS = ("number", "lead", "state", "seconds")


def _step(line: Any, size: int) -> Step:
    step = Step(**line)
    if len(step.signs) != size or set(step.signs) - {1, -1} or step.lead not in range(-2, 3) or step.seconds < 0:
        raise ValueError
    return step


def _step_of(signs: list[int], pair: Pair | str) -> Step:
    if isinstance(pair, str):
        return Step(signs, 0, 0.0, pair)
    seconds = round(sum(sum(game.seconds) for game in pair.games), 4)
    return Step(signs, pair.half_points - 2, seconds, faults=[game.fault for game in pair.games if game.fault])


class ByGames:
    def __init__(self, plan: Plan, folder: Path, runner: Runner, _parallel: int | None) -> None:
        assert plan.test_match
        self.plan, self.folder, self.runner, self.test_match = plan, folder, runner, plan.test_match
        self.journal = Journal(folder / STEPS, FORMAT, partial(_step, size=len(plan.space.axes)), "a study's journal")
        self.id, self.steps = self.journal.header.get("id") or uuid.uuid4().hex[:16], self.journal.entries
        self.start = as_side(plan.start)
        if not self.steps:
            check_limit(self.start, self.test_match.conditions)
        else:
            stored = dict(self.journal.header.get("identity", {}))
            if all(stored.get(key) == digest(None) for key in LIMITS):
                stored["nodes"] = digest(EARLIER_NODES)
            plans = [plan, *plan.earlier()]
            identities = [own.identity for own in plans]
            self.plan = plan = plans[identities.index(followed(folder, stored, *identities))]
            assert plan.test_match
            self.test_match, self.start = plan.test_match, as_side(plan.start)
        self.journal.begin({"format": FORMAT, "id": self.id, "identity": plan.identity})
        self.walk = Walk(plan, self.steps)

    def _tasks(self, task: match.Task) -> Iterator[tuple[Any, ...]]:
        plan, book = self.plan, Book(self.plan.sets["train"])
        book.check(2)
        openings = shuffled(book.own, plan.experiment.seed)
        for number in range(len(self.steps) + 1, self.walk.length + 1):
            points = self.walk.probe(number)[1]
            try:
                sides = [as_side(plan.searcher(point), self.start.name) for point in points]
            except InputError as error:  # values that are each in range, but do not fit together
                yield str, str(error)
            else:
                arena = Arena(sides, ("plus", "minus"), self.test_match.conditions)
                yield task(arena, openings[(number - 1) % len(openings)], number)

    def _standing(self) -> str:
        values = self.point(len(self.steps))
        named = listed(f"{name}={value:.6g}" for name, value in values.items())
        return f"game {2 * len(self.steps):,} of {2 * self.walk.length:,}: {named}"

    def _reached(self, steps: int) -> dict[str, float]:
        return {"games": 2 * steps} | {
            "parameter.games" if name == "games" else name: it for name, it in self.point(steps).items()
        }

    def move(self) -> int:
        lag, faults = self.plan.experiment.lag, FaultLog(self.folder, (it for step in self.steps for it in step.faults))
        if self.runner.workers.size > lag:
            warn(f"only {lag} of the {self.runner.workers.size} workers have a pair to play; begin with a higher lag")
        trail = Trail(self.folder, list(map(self._reached, range(len(self.steps) + 1))))
        like_all = Arena([self.start] * 2, ("plus", "minus"), self.test_match.conditions)
        try:
            with (
                match.referees(like_all, self.runner) as (workers, task),
                Status(self._standing, self.runner.progress) as status,
            ):
                for pair in workers.in_order(self._tasks(task), lag):
                    self.journal.add(step := _step_of(self.walk.probe(len(self.walk.path))[0], pair))
                    self.walk.take(step)
                    write_whole(self.folder / VALUES, self.walk.lines())
                    trail.add(self._reached(len(self.steps)))
                    faults.add([] if isinstance(pair, str) else [game.fault for game in pair.games])
                    status.update(len(self.steps) / self.walk.length)
        except BaseException as error:
            if self.steps and len(self.walk.path) > len(self.steps):
                error.add_note(f"So far: {self._standing()}. All the values are in {self.folder / VALUES}.")
            raise
        finally:
            faults.save()
        write_whole(self.folder / VALUES, self.walk.lines())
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
        tally["faults"] = sum(len(step.faults) for step in steps)
        facts: StudySummary = {
            "limit": self.test_match.conditions.limit,
            "test": None,
            "test_games": plan.experiment.test_games,
            "winner": winner,
            "moved": self.walk.moved(),
            "games_needed": self.walk.games_needed(),
            "trials": tally | {"seconds": round(sum(step.seconds for step in steps), 1)},
            "warnings": [f"{len(errors):,} steps had values that were refused, such as: {it}" for it in errors[:1]],
        }
        if tally["faults"]:
            facts["warnings"].append(f"{tally['faults']:,} games were lost by a fault; {FAULTS} repeats each")
        if winner:
            sides = plan.sides(plan.searcher(self.point(winner)))
            score, facts["test"] = self.test_match.play(sides, self.folder, self.runner, plan.experiment.name, self.id)
            tables["test.csv"] = pd.DataFrame(score.game_rows)
        return Findings(facts, tables)
