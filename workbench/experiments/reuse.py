"""When an experiment is run again, a finished cell is reused only if nothing that it depends on has changed.

A cell depends on its options, its orderers or engines, its positions, and the workbench's own code. A `git:` or
`src:` engine must also pass its spot check: a few stored searches are repeated, and must give the same results.

The workbench cannot see all that a `uci:` engine or a search in Python reads, so the counts of such a cell are always
searched again. A match or a study is resumed in its own folder, if its engines pass the spot check that is kept there.
"""

import uuid
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import asdict
from typing import Any

from workbench.engines.engine import UciEngine
from workbench.experiments.tasks import Task
from workbench.files import digest
from workbench.measure.executors import product_digest
from workbench.measure.spot_check import SpotCheck
from workbench.runs.job import Job
from workbench.runs.watch import Watch
from workbench.sides.side import Side


def _code_of(side: Side) -> Hashable:
    """Name the code that a side runs. Sides with the same code differ only in their values, and share a spot check."""
    if side.built:
        return side.built.builder
    if isinstance(side.searcher, UciEngine):
        return side.searcher.command, side.searcher.folder
    return side.search.own, *side.plugins  # a search that the user wrote in Python, if any, and the user's terms


class Reuse:
    """It gives each cell an identity. A cell is reused if the journal has rows under that identity."""

    def __init__(self, jobs: Mapping[Task, Job[Any]], stored: Mapping[str, SpotCheck]) -> None:
        """Search a spot check for each code that is not ours. `stored` are those from the last time."""
        self._token = uuid.uuid4().hex  # it goes into the identity of a cell that must not be reused
        self._codes: dict[Task, list[Hashable]] = {task: [] for task in jobs}
        self._checks: dict[Hashable, tuple[Side, SpotCheck]] = {}
        # A side is seen whole if its identity covers all that it reads.
        self._unseen = {task for task, job in jobs.items() if not all(side.is_seen_whole for side in job.sides)}
        groups = defaultdict[Hashable, list[tuple[Side, Job[Any]]]](list)
        for task, job in jobs.items():
            for side in job.sides:
                if not side.is_compiled:  # compiled code reads no file and no global, so it cannot change unseen
                    groups[_code_of(side)].append((side, job))
                    self._codes[task].append(_code_of(side))
        for code, group in groups.items():
            self._checks[code] = self._check_of(group, stored)

    @property
    def spot_checks(self) -> dict[str, SpotCheck]:
        """To be stored for the next time."""
        return {side.identity: check for side, check in self._checks.values()}

    @staticmethod
    def _check_of(group: list[tuple[Side, Job[Any]]], stored: Mapping[str, SpotCheck]) -> tuple[Side, SpotCheck]:
        """Return the stored spot check of one of these sides if it still holds, or else take a new one."""
        for side, _ in group:
            if side.identity in stored and side.is_seen_whole:
                check = stored[side.identity]
                if check.holds_for(side.searcher):
                    return side, check
                break
        side, job = group[0]
        return side, SpotCheck.take(side.searcher, job.suites[0].positions, job.depth)

    @property
    def has_unseen_sides(self) -> bool:
        return bool(self._unseen)

    def identity_of(self, task: Task) -> str:
        """The key of a cell's rows in the journal."""
        checks = [asdict(self._checks[code][1]) for code in self._codes[task]]
        earlier = list(map(self.identity_of, task.winners.values()))
        token = self._token if task in self._unseen else ""
        return digest(task.work_hash, task.stopping, product_digest(), checks, earlier, token)

    def check(self, task: Task) -> None:
        """Raise `SideChanged` if a side of this cell has changed since the experiment began."""
        Watch(dict(self._checks[code] for code in self._codes[task])).check()
